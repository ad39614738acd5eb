using Madang.Mmo;
using UnityEngine;

namespace Madang
{
    /// <summary>For everyone else: glides through the places that the server reports.</summary>
    [DisallowMultipleComponent]
    public sealed class TransformFollower : MonoBehaviour
    {
        /// <summary>How many seconds behind it is shown. About two of the sender's intervals hide one late packet.</summary>
        [Range(0, 1)] public float delay = 0.15f;

        readonly Trail trail = new Trail();

        /// <summary>Units a second, as shown.</summary>
        public Vector3 Velocity => trail.Velocity.ToUnity();

        /// <summary>Units a second, as shown, and 0 at rest: what an Animator needs to walk.</summary>
        public float Speed => trail.Velocity.Length();

        /// <summary>Takes the next place, from S_Spawn or S_Move. <see cref="MadangRoom"/> calls it.</summary>
        public void Follow(PositionInfo place) => trail.Add(Placement.Of(place), Time.unscaledTimeAsDouble, delay);

        void Update()
        {
            if (trail.Advance(Time.unscaledTimeAsDouble))
                transform.SetPositionAndRotation(trail.Position.ToUnity(), trail.Rotation.ToUnity());
        }
    }
}
