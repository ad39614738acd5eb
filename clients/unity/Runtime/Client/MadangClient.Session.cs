using System;
using System.IO;
using Madang.Mmo;
using Madang.Protobuf;

namespace Madang
{
    // One session over many connections: hello, resume and redirect. State is always settled before
    // the user's code is called, since that may throw, disconnect or connect again.
    public sealed partial class MadangClient
    {
        const int Version = 1, MaxRedirects = 4;
        const int MaxPacketsPerUpdate = 10000;
        const double FirstRetry = 0.25, SlowestRetry = 2;

        readonly ServerClock clock = new ServerClock();
        Outbox outbox = new Outbox();
        Link link;
        Uri server;
        string playerName, resumeToken = "";
        int redirects;
        double droppedAt, retryAt;
        /// <summary>Handlers are yet to be told that Disconnect took the player out of its room.</summary>
        bool owesLeave;

        /// <summary>Reads what has come, calls its handlers, and keeps the connection alive.</summary>
        public void Update()
        {
            if (owesLeave)
            {
                owesLeave = false;
                packets.Dispatch(this, new S_LeaveGame());
            }
            if (State == ClientState.Resuming && link == null && now() >= retryAt) Dial();
            for (int count = 0; count < MaxPacketsPerUpdate && !owesLeave && TryReceive(out IMessage packet); count++)
                if (packet != null) Handle(packet);

            if (link == null) return;
            if (link.SilentFor(now()) > Timeout.TotalSeconds) Drop($"no answer for {Timeout.TotalSeconds} s");
            else if (link.IsGreeted && clock.Probe(now()) is C_Time probe) link.Ask(packets.Encode(probe), now());
        }

        void Dial()
        {
            link?.Dispose();
            link = new Link(open(server));
            var hello = new C_Hello { Version = Version, Name = playerName, Token = Token ?? "", Resumable = true, ResumeToken = resumeToken };
            link.Ask(packets.Encode(hello), now());
        }

        /// <summary>The packet is null if it is of a kind that this version does not know.</summary>
        bool TryReceive(out IMessage packet)
        {
            packet = null;
            try
            {
                if (link == null || !link.TryReceive(out ArraySegment<byte> frame)) return false;
                packet = packets.Decode(frame);
                return true;
            }
            catch (InvalidProtocolBufferException error) { End($"{server.Authority} does not speak mmo: {error.Message}"); }
            catch (IOException error) { Drop(error.Message); }
            return false;
        }

        void Handle(IMessage packet)
        {
            if (packet is S_Close close) Close(close);
            else if (link.IsGreeted && packet is S_Redirect redirect) Follow(redirect);
            else if (link.IsGreeted) Deliver(packet);
            else if (packet is S_Hello hello) Greet(hello);
            else if (packet is S_Error error) End($"the hello was refused: {error.Message}");
            // All else before S_Hello is of an entry that the hello takes back.
        }

        void Greet(S_Hello hello)
        {
            bool isFirst = State == ClientState.Connecting;
            State = ClientState.Connected;
            link.IsGreeted = true;
            resumeToken = hello.ResumeToken;
            clock.Restart();
            outbox.CatchUp(link, hello.Resumed);
            if (isFirst) Connected?.Invoke();
            else if (PlayerId != 0 && !hello.Resumed)
            {
                ForgetRoom();
                packets.Dispatch(this, new S_LeaveGame());
            }
        }

        void Deliver(IMessage packet)
        {
            if (packet is S_Time time) clock.Record(time, now());
            else if (packet is S_Room room) Room = room;
            else if (packet is S_Error error) Answered((MsgId)error.PacketId);
            else if (packet is S_EnterGame entry)
            {
                PlayerId = entry.Player?.ObjectId ?? 0;
                Answered(outbox.Entering);
            }
            else if (packet is S_LeaveGame)
            {
                ForgetRoom();
                Answered(MsgId.CLeaveRoom);
            }
            packets.Dispatch(this, packet);
        }

        void Answered(MsgId? request)
        {
            if (request == outbox.Entering) redirects = 0;
            outbox.Answered(request);
        }

        void Follow(S_Redirect redirect)
        {
            MsgId? request = outbox.Entering;
            if (request == null) return;
            string objection = ObjectionTo(redirect.Address, out Uri next);
            if (objection != null)
            {
                Deliver(new S_Error { Code = ErrorCode.Refused, PacketId = (int)request.Value, Message = "a redirect was not followed: " + objection });
                return;
            }
            redirects++;
            server = next;
            resumeToken = "";
            Dial();
        }

        string ObjectionTo(string address, out Uri next)
        {
            next = null;
            if (redirects == MaxRedirects) return $"the request has already had {MaxRedirects}";
            try { next = Transport.Parse(address); }
            catch (ArgumentException error) { return error.Message; }
            return server.Scheme == "wss" && next.Scheme != "wss" ? $"{address} would get the token unencrypted" : null;
        }

        void Close(S_Close close)
        {
            switch (close.Reason)
            {
                // A bad network can cause these, so the server keeps the seat.
                case CloseReason.Disconnected:
                case CloseReason.ConnectionLost:
                case CloseReason.UnfinishedFrame:
                case CloseReason.SlowReader:
                case CloseReason.Stalled:
                case CloseReason.OutputPressure:
                case CloseReason.Evicted:
                    Drop(close.Message);
                    break;
                default:
                    End(close.Message);
                    break;
            }
        }

        void Drop(string reason)
        {
            if (link.IsGreeted)
            {
                State = ClientState.Resuming;
                droppedAt = now();
            }
            link.Dispose();
            link = null;
            double away = now() - droppedAt;
            if (State != ClientState.Resuming) End($"cannot connect to {server.Authority}: {reason}");
            else if (away >= ResumeTimeout.TotalSeconds) End($"the connection to {server.Authority} was lost: {reason}");
            else retryAt = now() + Math.Min(Math.Max(away, FirstRetry), SlowestRetry);
        }

        void End(string reason)
        {
            bool wasInRoom = PlayerId != 0;
            Reset();
            try { if (wasInRoom) packets.Dispatch(this, new S_LeaveGame()); }
            finally { Disconnected?.Invoke(reason); }
        }

        void Reset()
        {
            link?.Dispose();
            link = null;
            outbox = new Outbox();
            resumeToken = "";
            redirects = 0;
            State = ClientState.Disconnected;
            ForgetRoom();
        }

        void ForgetRoom()
        {
            PlayerId = 0;
            Room = null;
        }
    }
}
