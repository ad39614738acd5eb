#if !UNITY_WEBGL || UNITY_EDITOR
using System;
using System.Collections.Concurrent;
using System.Diagnostics;
using System.IO;
using System.Net.WebSockets;
using System.Threading;
using System.Threading.Tasks;

namespace Madang
{
    /// <summary>WebSocket outside a browser, so that a WebGL game's address also works in the editor.</summary>
    internal sealed class WebSocketTransport : ITransport
    {
        const int ChunkBytes = 16 << 10, MaxUnreadChunks = 1024;

        readonly ClientWebSocket socket = new ClientWebSocket();
        readonly CancellationTokenSource stop = new CancellationTokenSource();
        readonly ConcurrentQueue<MemoryStream> unread = new ConcurrentQueue<MemoryStream>();
        readonly SemaphoreSlim space = new SemaphoreSlim(MaxUnreadChunks);
        readonly Stopwatch dialling = Stopwatch.StartNew();
        readonly Task connecting, reading;
        Task writing;

        public WebSocketTransport(Uri address)
        {
            // Task.Run keeps the continuations away from Unity's main thread.
            connecting = Task.Run(() => socket.ConnectAsync(address, stop.Token));
            writing = connecting;
            reading = Task.Run(() => Read());
        }

        public void Send(byte[] bytes) => writing = After(
            writing, () => socket.SendAsync(new ArraySegment<byte>(bytes), WebSocketMessageType.Binary, true, stop.Token));

        public int Receive(byte[] buffer, int offset, int count)
        {
            // Asked first, so that what came just before the end is not lost.
            bool hasEnded = reading.IsCompleted;
            if (unread.TryPeek(out MemoryStream chunk))
            {
                int received = chunk.Read(buffer, offset, count);
                if (chunk.Position == chunk.Length && unread.TryDequeue(out chunk)) space.Release();
                return received;
            }
            if (hasEnded) throw new IOException(reading.Exception?.GetBaseException().Message ?? "the connection was closed");
            return 0;
        }

        public void Dispose()
        {
            TimeSpan left = Transport.TimeToSayGoodbye - (connecting.IsCompleted ? TimeSpan.Zero : dialling.Elapsed);
            stop.CancelAfter(left > TimeSpan.Zero ? left : TimeSpan.Zero);
            Task closing = After(writing, () => socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, "", stop.Token));
            Task.WhenAll(closing, reading).ContinueWith(_ => socket.Dispose());
        }

        async Task Read()
        {
            await connecting;
            var buffer = new ArraySegment<byte>(new byte[ChunkBytes]);
            while (true)
            {
                WebSocketReceiveResult result = await socket.ReceiveAsync(buffer, stop.Token);
                if (result.MessageType == WebSocketMessageType.Close) return;
                if (result.Count == 0) continue;
                var chunk = new byte[result.Count];
                Buffer.BlockCopy(buffer.Array, 0, chunk, 0, chunk.Length);
                await space.WaitAsync(stop.Token);
                unread.Enqueue(new MemoryStream(chunk));
            }
        }

        // A ClientWebSocket takes one write at a time.
        static async Task After(Task earlier, Func<Task> next)
        {
            await earlier.ConfigureAwait(false);
            await next().ConfigureAwait(false);
        }
    }
}
#endif
