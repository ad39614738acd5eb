using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

// Prints what other code can rely on in the assembly that the argument names, one promise a line.
// An addition that breaks nobody leaves every line as it was.
static class PublicApi
{
    const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance |
        BindingFlags.Static | BindingFlags.DeclaredOnly;

    static void Main(string[] arguments)
    {
        foreach (Type type in Assembly.LoadFrom(arguments[0]).GetExportedTypes())
            foreach (string line in Shape(type).Concat(Members(type)))
                Console.WriteLine($"{Name(type)}: {line}");
    }

    static IEnumerable<string> Shape(Type type)
    {
        if (type.IsEnum)
        {
            yield return "enum of " + Name(Enum.GetUnderlyingType(type));
            yield break;
        }
        yield return (type.IsInterface ? "interface" : type.IsValueType ? "struct" : "class") + Constraints(type.GetGenericArguments());
        if (type.IsClass && !type.IsAbstract) yield return "is concrete";
        if (type.IsClass && !type.IsSealed) yield return "is not sealed";
        for (Type parent = type.BaseType; parent?.BaseType != null; parent = parent.BaseType)
            yield return "is " + Name(parent);
        // Those of a collection of the framework's depend on its version.
        foreach (Type face in type.GetInterfaces().Except(type.BaseType?.GetInterfaces() ?? Type.EmptyTypes))
            yield return "is " + Name(face);
        // One more of these would break every implementation.
        if (type.IsAbstract && !type.IsSealed)
            yield return $"leaves {type.GetMethods(Declared).Count(method => method.IsAbstract)} methods to implement";
    }

    // Properties and events are listed as their accessors.
    static IEnumerable<string> Members(Type type)
    {
        foreach (FieldInfo field in type.GetFields(Declared))
        {
            if (field.IsSpecialName || !(field.IsPublic || field.IsFamily || field.IsFamilyOrAssembly)) continue;
            string modifiers = field.IsLiteral ? "const " : (field.IsStatic ? "static " : "") + (field.IsInitOnly ? "readonly " : "");
            string value = field.IsLiteral ? " = " + Literal(field.GetRawConstantValue()) : "";
            yield return $"{(field.IsPublic ? "" : "protected ")}{modifiers}{Name(field.FieldType)} {field.Name}{value}";
        }
        foreach (MethodBase method in type.GetMethods(Declared).Concat<MethodBase>(type.GetConstructors(Declared)))
            if (method.IsPublic || method.IsFamily || method.IsFamilyOrAssembly)
                yield return Signature(method);
    }

    static string Signature(MethodBase method)
    {
        string modifiers = (method.IsPublic ? "" : "protected ") + (method.IsStatic ? "static " : "") +
            (method.IsVirtual && !method.IsFinal ? "virtual " : "");
        string name = method is MethodInfo info ? $"{Name(info.ReturnType)} {method.Name}" : "new";
        Type[] generics = method.IsGenericMethod ? method.GetGenericArguments() : Type.EmptyTypes;
        string receiver = method.IsDefined(typeof(ExtensionAttribute)) ? "this " : "";
        string parameters = string.Join(", ", method.GetParameters().Select(Parameter));
        return $"{modifiers}{name}{Arguments(generics)}({receiver}{parameters}){Constraints(generics)}";
    }

    // Its name counts, since a caller may write it.
    static string Parameter(ParameterInfo parameter) =>
        (parameter.IsOut ? "out " : parameter.IsDefined(typeof(ParamArrayAttribute)) ? "params " : "") +
        $"{Name(parameter.ParameterType)} {parameter.Name}" +
        (parameter.IsOptional ? " = " + Literal(parameter.RawDefaultValue) : "");

    static string Constraints(Type[] generics) => string.Concat(
        from generic in generics
        let flags = generic.GenericParameterAttributes
        let bounds = generic.GetGenericParameterConstraints().Select(Name).Concat(flags == 0 ? new string[0] : new[] { flags.ToString() })
        where bounds.Any()
        select $" where {generic.Name} : {string.Join(", ", bounds)}");

    static string Name(Type type)
    {
        if (type.IsGenericParameter) return type.Name;
        if (type.HasElementType) return Name(type.GetElementType()) + (type.IsArray ? $"[{new string(',', type.GetArrayRank() - 1)}]" : "&");
        string scope = type.IsNested ? Name(type.DeclaringType) + "." : type.Namespace == "System" ? "" : type.Namespace + ".";
        return scope + type.Name.Split('`')[0] + Arguments(type.GetGenericArguments());
    }

    static string Arguments(Type[] types) => types.Length == 0 ? "" : $"<{string.Join(", ", types.Select(Name))}>";

    static string Literal(object value) =>
        value == null ? "null" : value is string ? $"\"{value}\"" : Convert.ToString(value, CultureInfo.InvariantCulture);
}
