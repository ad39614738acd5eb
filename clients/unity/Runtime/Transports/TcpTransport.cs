#if !UNITY_WEBGL || UNITY_EDITOR
using System;
using System.Collections.Generic;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Threading.Tasks;

namespace Madang
{
    /// <summary>A non-blocking socket. Only connecting happens off the caller's thread.</summary>
    internal sealed class TcpTransport : ITransport
    {
        readonly Task<Socket> connecting;
        readonly Queue<byte[]> unsent = new Queue<byte[]>();
        int sentOfFirst;

        public TcpTransport(string host, int port) { connecting = Task.Run(() => Connect(host, port)); }

        Socket Socket => connecting.Status == TaskStatus.RanToCompletion ? connecting.Result : null;

        public void Send(byte[] bytes)
        {
            unsent.Enqueue(bytes);
            if (Socket != null) Flush();
        }

        public int Receive(byte[] buffer, int offset, int count)
        {
            if (connecting.IsFaulted) throw new IOException(connecting.Exception.GetBaseException().Message);
            Socket socket = Socket;
            if (socket == null) return 0;
            Flush();
            int received = socket.Receive(buffer, offset, count, SocketFlags.None, out SocketError error);
            if (error == SocketError.WouldBlock) return 0;
            if (error != SocketError.Success) throw new IOException(new SocketException((int)error).Message);
            return received > 0 ? received : throw new IOException("the connection was closed");
        }

        public void Dispose() => connecting.ContinueWith(
            done => { if (done.Exception == null) done.Result.Close(); }, TaskContinuationOptions.ExecuteSynchronously);

        void Flush()
        {
            while (unsent.Count > 0)
            {
                byte[] first = unsent.Peek();
                sentOfFirst += Socket.Send(first, sentOfFirst, first.Length - sentOfFirst, SocketFlags.None, out SocketError _);
                if (sentOfFirst < first.Length) return;
                unsent.Dequeue();
                sentOfFirst = 0;
            }
        }

        // A name such as localhost has several addresses, and the server may listen on only one.
        static Socket Connect(string host, int port)
        {
            Exception failure = new IOException($"{host} has no address");
            foreach (IPAddress address in Dns.GetHostAddresses(host))
            {
                Socket socket = null;
                try
                {
                    socket = new Socket(address.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
                    socket.Connect(address, port);
                    socket.Blocking = false;
                    return socket;
                }
                catch (SocketException error)
                {
                    socket?.Close();
                    failure = error;
                }
            }
            throw failure;
        }
    }
}
#endif
