using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using EveryThing.V1;
using Google.Protobuf;
using static Test;

// Each line is prost's encoding of a message, and then its values as words. The values are put in
// through the properties, so a fault that decoding and encoding share cannot cancel out.
static class AgainstProst
{
    public static void Run()
    {
        var previous = new Everything();
        foreach (string line in File.ReadLines(Arguments[0]))
        {
            var words = new Queue<string>(line.Split(' '));
            Everything parsed = Everything.Parser.ParseFrom(Bytes(words.Dequeue()));
            var built = (Everything)Build(typeof(Everything), words);
            Equal(built, parsed);
            Equal(built.GetHashCode(), parsed.GetHashCode());
            Equal(Hex(previous.ToByteArray()) == Hex(built.ToByteArray()), previous.Equals(built));

            previous.MergeFrom(parsed);
            Console.WriteLine(string.Join(" ", new[] { built, parsed.Clone(), previous }.Select(it => Hex(it.ToByteArray()))));
            previous = built;
        }
    }

    static object Build(Type type, Queue<string> words)
    {
        string word = words.Dequeue();
        if (type == typeof(string)) return Encoding.UTF8.GetString(Bytes(word));
        if (type == typeof(ByteString)) return ByteString.CopyFrom(Bytes(word));
        if (type == typeof(float)) return BitConverter.ToSingle(Bytes(word), 0);
        if (type == typeof(double)) return BitConverter.ToDouble(Bytes(word), 0);
        if (type.IsEnum) return Enum.ToObject(type, int.Parse(word));
        if (type.IsPrimitive) return Convert.ChangeType(word, type);

        object message = Activator.CreateInstance(type);
        for (int count = int.Parse(word); count > 0; count--) BuildField(message, int.Parse(words.Dequeue()), words);
        return message;
    }

    static void BuildField(object message, int number, Queue<string> words)
    {
        string constant = message.GetType().GetFields().Single(field => field.GetValue(null).Equals(number)).Name;
        var property = message.GetType().GetProperty(constant.Replace("FieldNumber", ""));
        if (property.CanWrite)
        {
            property.SetValue(message, Build(property.PropertyType, words));
            return;
        }
        object collection = property.GetValue(message);
        Type[] types = property.PropertyType.GetGenericArguments();
        for (int count = int.Parse(words.Dequeue()); count > 0; count--)
        {
            if (collection is IDictionary map) map.Add(Build(types[0], words), Build(types[1], words));
            else ((IList)collection).Add(Build(types[0], words));
        }
    }
}
