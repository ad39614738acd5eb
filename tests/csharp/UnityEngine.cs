// A stand-in for the little of Unity that the package and its sample touch.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator *(Vector3 a, float k) => new Vector3(a.x * k, a.y * k, a.z * k);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
    }

    public class Object
    {
        public string name { get; set; }

        public static void Destroy(Object target)
        {
            Scene.Call((GameObject)target, "OnDestroy");
            Scene.Objects.Remove((GameObject)target);
        }

        public static T Instantiate<T>(T original, Vector3 position, Quaternion rotation) where T : Object
        {
            var copy = new GameObject { name = original.name };
            copy.transform.SetPositionAndRotation(position, rotation);
            return copy as T;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
    }

    public class MonoBehaviour : Component { }

    public class Transform : Component
    {
        public Vector3 position { get; set; }
        public Quaternion rotation { get; set; }
        /// <summary>Unlike Unity's, it is not tied to rotation.</summary>
        public Vector3 eulerAngles { get; set; }

        public void SetPositionAndRotation(Vector3 position, Quaternion rotation)
        {
            this.position = position;
            this.rotation = rotation;
        }
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> Components = new List<Component>();

        public GameObject()
        {
            transform = AddComponent<Transform>();
            Scene.Objects.Add(this);
        }

        public Transform transform { get; }
        public static GameObject CreatePrimitive(PrimitiveType type) => new GameObject();
        public T GetComponent<T>() => Components.OfType<T>().FirstOrDefault();
        public bool TryGetComponent<T>(out T component) => (component = GetComponent<T>()) != null;

        public T AddComponent<T>() where T : Component
        {
            T component = Activator.CreateInstance<T>();
            component.gameObject = this;
            Components.Add(component);
            return component;
        }
    }

    public enum PrimitiveType { Capsule }
    public sealed class DisallowMultipleComponent : Attribute { }
    public sealed class RangeAttribute : Attribute { public RangeAttribute(float min, float max) { } }
    public static class Application { public static bool runInBackground { get; set; } }
    public static class Debug { public static void LogWarning(object message) => Console.Error.WriteLine(message); }
    public static class Input { public static float GetAxis(string name) => name == "Horizontal" ? Scene.Horizontal : 0; }

    public static class Time
    {
        public static double unscaledTimeAsDouble { get; internal set; }
        public static float deltaTime => 1f / 60;
    }

    /// <summary>Not Unity's: how tests play the engine's part.</summary>
    public static class Scene
    {
        public static readonly List<GameObject> Objects = new List<GameObject>();
        public static float Horizontal;

        public static void Frame()
        {
            Time.unscaledTimeAsDouble += Time.deltaTime;
            foreach (string step in new[] { "Update", "LateUpdate" })
                foreach (GameObject target in Objects.ToArray()) Call(target, step);
        }

        public static void Call(GameObject target, string method)
        {
            foreach (Component component in target.Components.ToArray())
                component.GetType().GetMethod(method, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(component, null);
        }
    }
}
