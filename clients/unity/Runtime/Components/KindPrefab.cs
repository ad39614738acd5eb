using System;
using UnityEngine;

namespace Madang
{
    /// <summary>One entry of <see cref="MadangRoom.prefabs"/>.</summary>
    [Serializable]
    public sealed class KindPrefab
    {
        /// <summary>A name that the rules give, such as "flag", or else "player", "monster" or "projectile". Case matters.</summary>
        public string kind;

        /// <summary>What is shown for each object of that kind.</summary>
        public GameObject prefab;
    }
}
