namespace Google.Protobuf
{
    using System;
    using System.Collections.Generic;

    /// <summary>
    /// Turns messages into frames and back, and calls their handlers. A frame is a u16 size that counts
    /// the header, a u16 id, and the body. Encode and Decode may be called from any thread.
    /// </summary>
    public abstract class PacketTable<TSession>
    {
        const int HeaderSize = 4;

        readonly Dictionary<int, Func<IMessage>> factories = new Dictionary<int, Func<IMessage>>();
        readonly Dictionary<Type, Route> routes = new Dictionary<Type, Route>();

        protected void Add<T>(ushort id, Func<T> create) where T : class, IMessage
        {
            factories.Add(id, create);
            routes.Add(typeof(T), new Route { Id = id });
        }

        /// <summary>Adds a handler, after any that <typeparamref name="T"/> has. Dispose the result to remove it.</summary>
        public IDisposable On<T>(Action<TSession, T> handler) where T : IMessage
        {
            ProtoPreconditions.CheckNotNull(handler);
            var subscription = new Subscription { Route = RouteOf(typeof(T)), Handler = (session, message) => handler(session, (T)message) };
            subscription.Route.Handlers += subscription.Handler;
            return subscription;
        }

        /// <summary>Calls the message's handlers, and says whether it has any.</summary>
        public bool Dispatch(TSession session, IMessage message)
        {
            Action<TSession, IMessage> handlers = RouteOf(message.GetType()).Handlers;
            handlers?.Invoke(session, message);
            return handlers != null;
        }

        /// <summary>The message as one frame.</summary>
        public byte[] Encode(IMessage message)
        {
            ushort id = RouteOf(ProtoPreconditions.CheckNotNull(message).GetType()).Id;
            int size = HeaderSize + message.CalculateSize();
            if (size > ushort.MaxValue)
                throw new ArgumentException($"this {message.Descriptor.Name} takes {size} bytes, and a frame holds {ushort.MaxValue}");
            var frame = new byte[size];
            var output = new CodedOutputStream(frame);
            output.WriteFixed((ulong)size, 2);
            output.WriteFixed(id, 2);
            message.WriteTo(output);
            return frame;
        }

        /// <summary>The message in one whole frame, or null if the schema has none with its id.</summary>
        public IMessage Decode(ArraySegment<byte> frame)
        {
            var input = new CodedInputStream(frame.Array, frame.Offset, frame.Count);
            if (frame.Count < HeaderSize || (int)input.ReadFixed(2) != frame.Count)
                throw new InvalidProtocolBufferException($"these {frame.Count} bytes are not one whole frame");
            if (!factories.TryGetValue((int)input.ReadFixed(2), out Func<IMessage> create)) return null;
            IMessage message = create();
            MessageExtensions.Decode(message, input);
            return message;
        }

        Route RouteOf(Type type) =>
            routes.TryGetValue(type, out Route route) ? route : throw new ArgumentException($"MsgId has no value for {type}");

        sealed class Route
        {
            public ushort Id;
            public Action<TSession, IMessage> Handlers;
        }

        sealed class Subscription : IDisposable
        {
            public Route Route;
            public Action<TSession, IMessage> Handler;

            public void Dispose() => Route.Handlers -= Handler;
        }
    }
}
