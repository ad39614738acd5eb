using System;
using System.Linq;
using System.Reflection;

// Runs each public static method of the class that the first argument names.
static class Test
{
    public static string[] Arguments;

    static int Main(string[] arguments)
    {
        Arguments = arguments.Skip(1).ToArray();
        MethodInfo[] tests = Type.GetType(arguments[0], true).GetMethods(BindingFlags.Public | BindingFlags.Static);
        int failures = 0;
        foreach (MethodInfo test in tests)
        {
            try { test.Invoke(null, null); }
            catch (TargetInvocationException error)
            {
                Console.Error.WriteLine($"{test.Name}: {error.InnerException}\n");
                failures++;
            }
        }
        return tests.Length > 0 && failures == 0 ? 0 : 1;
    }

    public static void True(bool claim)
    {
        if (!claim) throw new Exception("a claim is false");
    }

    public static void Equal<T>(T expected, T actual)
    {
        if (!Equals(expected, actual)) throw new Exception($"expected {expected}, got {actual}");
    }

    public static void Near(double expected, double actual, double tolerance = 0.01)
    {
        if (!(Math.Abs(expected - actual) <= tolerance)) throw new Exception($"expected about {expected}, got {actual}");
    }

    public static void Says(string part, string text)
    {
        if (text == null || !text.Contains(part)) throw new Exception($"expected \"{part}\" in \"{text}\"");
    }

    public static void Throws<T>(string part, Action action) where T : Exception
    {
        try { action(); }
        catch (T error)
        {
            Says(part, error.Message);
            return;
        }
        throw new Exception($"expected {typeof(T).Name}: {part}");
    }

    public static string Hex(byte[] bytes) => BitConverter.ToString(bytes).Replace("-", "").ToLower();

    public static byte[] Bytes(string hex) =>
        Enumerable.Range(0, hex.Length / 2).Select(at => Convert.ToByte(hex.Substring(2 * at, 2), 16)).ToArray();
}
