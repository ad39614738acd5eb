using System;
using System.Linq;
using EveryThing.V1;
using Google.Protobuf;
using static Test;

static class Encodings
{
    static void Refused(string hex, string why) =>
        Throws<InvalidProtocolBufferException>("Singles does not decode: " + why, () => Singles.Parser.ParseFrom(Bytes(hex)));

    public static void BadBytesNameTheirFault()
    {
        Refused("18", "the input ends");
        Refused("0900", "the input ends");
        Refused("18ffffffffffffffffffff01", "a varint is longer");
        Refused("7affffffff07", "a value claims 2147483647 bytes, and 0 are left");
        Refused("7affffffffffffffffff01", "a value claims");
        Refused("7201ff", "a string is not UTF-8");
        Refused("0000", "0 is not a field number");
        Refused("1e", "field 3 cannot have wire type 6");
        Refused("1c", "field 3 cannot have wire type 4");
        Refused("8a01010a00", "the input ends");
    }

    public static void NestingIsBounded()
    {
        Refused(string.Concat(Enumerable.Repeat("1b", 100000)), "values are nested more than 100 deep");
        var deep = new Singles();
        for (int i = 0; i < 50; i++) deep = new Singles { AEverything = new Everything { Singles = deep } };
        Equal(deep, Singles.Parser.ParseFrom(deep.ToByteArray()));
        Refused(Hex(new Singles { AEverything = new Everything { Singles = deep } }.ToByteArray()), "values are nested");
    }

    public static void DamagedBytesDecodeOrAreRefused()
    {
        var maps = new Maps { ToString_ = { { 1, "one" } }, ToEverything = { { 2, new Everything() } } };
        byte[] whole = new Everything { Maps = maps, Lists = new Lists { OfSint64 = { -1, 1L << 40 }, OfFloat = { 1 } } }.ToByteArray();
        var random = new Random(1);
        int refusals = 0;
        for (int i = 0; i < 5000; i++)
        {
            var damaged = (byte[])whole.Clone();
            damaged[random.Next(whole.Length)] = (byte)random.Next(256);
            try { Everything.Parser.ParseFrom(damaged); }
            catch (InvalidProtocolBufferException) { refusals++; }
        }
        True(refusals > 0 && refusals < 5000);
    }

    public static void UnknownFieldsOfEveryWireTypeAreSkipped()
    {
        const string varint = "a00601", eight = "a1060102030405060708", text = "a2060161", group = "a3060801a406", four = "a50601020304";
        const string knownButOfAnotherType = "1d01020304";
        byte[] bytes = Bytes(varint + eight + text + "1807" + group + four + knownButOfAnotherType);
        Equal(new Singles { AInt32 = 7 }, Singles.Parser.ParseFrom(bytes));
    }

    public static void ListsAreWrittenAsDeclaredAndReadEitherWay()
    {
        Equal("1a020102", Hex(new Lists { OfInt32 = { 1, 2 } }.ToByteArray()));
        Equal("18011802", Hex(new Unpacked { OfInt32 = { 1, 2 } }.ToByteArray()));
        Equal("[ 1, 2, 3 ]", Lists.Parser.ParseFrom(Bytes("1a0201021803")).OfInt32.ToString());
        Equal("[ 1, 2, 3 ]", Unpacked.Parser.ParseFrom(Bytes("1a0201021803")).OfInt32.ToString());
    }

    public static void AMessageThatComesTwiceIsMerged() =>
        Equal(new Optionals { AInt32 = 1, AInt64 = 2 }, Everything.Parser.ParseFrom(Bytes("0a0218010a022002")).Optionals);

    public static void NanAndNegativeZeroSurvive()
    {
        var odd = new Singles { AFloat = float.NaN, ADouble = BitConverter.Int64BitsToDouble(long.MinValue) };
        Equal(9 + 5, odd.CalculateSize());
        Equal(odd, Singles.Parser.ParseFrom(odd.ToByteArray()));
    }

    public static void OptionalsAndOneofsKnowWhatIsSet()
    {
        var optionals = new Optionals { AInt32 = 0 };
        True(optionals.HasAInt32 && !optionals.HasAString && optionals.AString == "");
        optionals.ClearAInt32();
        Equal(0, optionals.CalculateSize());

        var choice = new Choice { Number = 5, Text = "", None = false };
        True(choice.PickCase == Choice.PickOneofCase.Text && choice.Number == 0 && choice.HasText);
        Equal(Choice.OtherPickOneofCase.None_, choice.OtherPickCase);
        choice.ClearOtherPick();
        choice.More = null;
        Equal(new Choice(), choice);
    }

    public static void NullIsRefused()
    {
        Throws<ArgumentNullException>("", () => new Singles().AString = null);
        Throws<ArgumentNullException>("", () => new Lists().OfEverything.Add((Everything)null));
        Throws<InvalidOperationException>("to_string holds null", () => new Maps { ToString_ = { { 1, null } } }.ToByteArray());
    }

    public static void AwkwardNamesGiveWay()
    {
        var awkward = new @class
        {
            Class = 1, Operator = @class.Types.@event.DeFault, Descriptor_ = new @class.Types.Types_ { Types__ = 1 },
            Parser_ = 5, Clone_ = 6, GetType = 8, _2D = 10, Hp = 11, HasHp = true, Value = "v",
            M = { new var_ { Pb = new pb() } }, V = { { "k", new Parser_() } }, Layout = new List { List_ = 1 },
        };
        True(awkward.HasHp_ && awkward.KindCase_ == @class.KindOneofCase.Value);
        Equal(awkward, @class.Parser.ParseFrom(awkward.ToByteArray()));
        Equal("Parser", Parser_.Descriptor.Name);
        Equal(2, (int)Everything.Types.Inner.Types.Size._2X);
    }
}
