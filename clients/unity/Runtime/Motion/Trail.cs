using System;
using System.Collections.Generic;
using System.Numerics;

namespace Madang
{
    /// <summary>The last placements of an object, replayed a little late so that there is a next one to move towards.</summary>
    internal sealed class Trail
    {
        const int MaxPoints = 64;
        /// <summary>Packets that come in one frame are spread by this much, which is still faster than a server sends.</summary>
        const double MinSpacing = 1.0 / 120;

        readonly List<Point> points = new List<Point>();

        public Vector3 Position { get; private set; }
        public Quaternion Rotation { get; private set; } = Quaternion.Identity;
        public Vector3 Velocity { get; private set; }

        public void Add(Placement placement, double now, double delay)
        {
            double due = now + delay;
            if (points.Count > 0)
            {
                // An object that stands sends nothing, so its next step starts now and not when it stopped.
                Point last = points[points.Count - 1];
                last.Due = Math.Max(last.Due, now);
                points[points.Count - 1] = last;
                due = Math.Max(due, last.Due + MinSpacing);
            }
            if (points.Count == MaxPoints) points.RemoveAt(0);
            points.Add(new Point { Due = points.Count == 0 ? now : due, Position = placement.Position, Rotation = placement.Rotation });
        }

        /// <summary>False until there is a point. Past the last one the object stands: nothing is guessed.</summary>
        public bool Advance(double now)
        {
            if (points.Count == 0) return false;
            while (points.Count > 1 && points[1].Due <= now) points.RemoveAt(0);
            Point from = points[0], to = points[Math.Min(1, points.Count - 1)];
            float span = (float)Math.Max(to.Due - from.Due, MinSpacing);
            float progress = Math.Min(Math.Max((float)(now - from.Due) / span, 0), 1);
            Position = Vector3.Lerp(from.Position, to.Position, progress);
            Rotation = Quaternion.Slerp(from.Rotation, to.Rotation, progress);
            Velocity = (to.Position - from.Position) / span;
            return true;
        }

        struct Point
        {
            public double Due;
            public Vector3 Position;
            public Quaternion Rotation;
        }
    }
}
