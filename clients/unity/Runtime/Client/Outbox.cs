using System.Collections.Generic;
using Madang.Mmo;

namespace Madang
{
    /// <summary>
    /// What must outlive a connection: frames that wait for one, and the joins, creates and leaves
    /// that have no answer yet, which a redirect or a drop makes us repeat.
    /// </summary>
    internal sealed class Outbox
    {
        readonly List<byte[]> held = new List<byte[]>();
        readonly List<byte[]> unanswered = new List<byte[]>();

        /// <summary>The request that the server will answer next, if that is a join or a create.</summary>
        public MsgId? Entering => unanswered.Count > 0 && IsEntry(IdOf(unanswered[0])) ? IdOf(unanswered[0]) : (MsgId?)null;

        /// <summary>With no greeted link the frame is held, and of held moves only the last matters.</summary>
        public void Send(Link link, byte[] frame)
        {
            MsgId id = IdOf(frame);
            if (link == null || !link.IsGreeted)
            {
                if (id == MsgId.CMove) held.RemoveAll(other => IdOf(other) == id);
                held.Add(frame);
                return;
            }
            if (IsEntry(id) || id == MsgId.CLeaveRoom) unanswered.Add(frame);
            link.Send(frame);
        }

        public void Answered(MsgId? request)
        {
            if (unanswered.Count > 0 && IdOf(unanswered[0]) == request) unanswered.RemoveAt(0);
        }

        /// <summary>Brings a link that was just greeted up to date.</summary>
        public void CatchUp(Link link, bool resumed)
        {
            // Whether we have a seat says if the first request has had its effect.
            Answered(resumed ? Entering : MsgId.CLeaveRoom);
            unanswered.ForEach(link.Send);
            held.ForEach(frame => Send(link, frame));
            held.Clear();
        }

        static bool IsEntry(MsgId id) => id == MsgId.CJoinRoom || id == MsgId.CCreateRoom;
        static MsgId IdOf(byte[] frame) => (MsgId)(frame[2] | frame[3] << 8);
    }
}
