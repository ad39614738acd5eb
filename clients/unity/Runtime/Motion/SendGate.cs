using System;
using System.Numerics;

namespace Madang
{
    /// <summary>Says when a placement is worth a packet: its turn has come, and it differs from the last one sent.</summary>
    internal sealed class SendGate
    {
        // Below these, a change is the trembling of a physics body at rest.
        const float MinDistance = 0.001f, MinDegrees = 0.1f;

        Placement? sent;
        double nextTurn = double.NegativeInfinity;

        public bool Admits(Placement placement, double now, double interval)
        {
            if (now < nextTurn || sent.HasValue && IsNear(sent.Value, placement)) return false;
            // Counting from the turn and not from the frame keeps the rate, whatever the frame rate is.
            nextTurn = (now - nextTurn < interval ? nextTurn : now) + interval;
            sent = placement;
            return true;
        }

        /// <summary>The server may not have the last placement.</summary>
        public void Forget() => sent = null;

        static bool IsNear(Placement a, Placement b)
        {
            Vector3 turn = a.Euler - b.Euler;
            return Vector3.Distance(a.Position, b.Position) < MinDistance && IsSlight(turn.X) && IsSlight(turn.Y) && IsSlight(turn.Z);
        }

        static bool IsSlight(float degrees) => Math.Abs(Math.IEEERemainder(degrees, 360)) < MinDegrees;
    }
}
