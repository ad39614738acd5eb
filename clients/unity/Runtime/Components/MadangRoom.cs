using System;
using System.Collections.Generic;
using Madang.Mmo;
using UnityEngine;

namespace Madang
{
    /// <summary>Runs a <see cref="MadangClient"/>, and keeps a GameObject for each object in its room.</summary>
    public sealed class MadangRoom : MonoBehaviour
    {
        /// <summary>The local player. It is given a <see cref="TransformSender"/> if it has none.</summary>
        public GameObject localPrefab;

        /// <summary>Everything else. It is given a <see cref="TransformFollower"/> if it has none.</summary>
        public GameObject remotePrefab;

        readonly Dictionary<int, TransformFollower> others = new Dictionary<int, TransformFollower>();
        int localId;

        /// <summary>Subscribes here and not in Awake, so that objects exist before any other handler runs.</summary>
        public MadangRoom()
        {
            Client.On<S_EnterGame>(packet => Enter(packet.Player));
            Client.On<S_LeaveGame>(_ => Clear());
            Client.On<S_Spawn>(packet => { foreach (ObjectInfo info in packet.Objects) Add(info); });
            Client.On<S_Despawn>(packet => { foreach (int id in packet.ObjectIds) Remove(id); });
            Client.On<S_Move>(Move);
        }

        /// <summary>Connect it, and add your own handlers to it.</summary>
        public MadangClient Client { get; } = new MadangClient();

        /// <summary>Makes each GameObject, in place of the prefabs. It may return null to show nothing.</summary>
        public Func<ObjectInfo, GameObject> Spawn { get; set; }

        /// <summary>Null outside a room.</summary>
        public GameObject LocalPlayer { get; private set; }

        /// <summary>The GameObject with this object id, or null.</summary>
        public GameObject Find(int objectId) =>
            objectId == localId ? LocalPlayer : others.TryGetValue(objectId, out var other) && other != null ? other.gameObject : null;

        void Update() => Client.Update();

        void OnDestroy()
        {
            Client.Disconnect();
            Clear();
        }

        void Enter(ObjectInfo player)
        {
            // After a resume the others are listed again, and the player stays where it has walked to.
            ClearOthers();
            if (player.ObjectId == localId && LocalPlayer != null) return;
            Clear();
            localId = player.ObjectId;
            LocalPlayer = Create(player, localPrefab);
            if (LocalPlayer != null) Ensure<TransformSender>(LocalPlayer).Client = Client;
        }

        void Add(ObjectInfo info)
        {
            GameObject body = Create(info, remotePrefab);
            if (body == null) return;
            others[info.ObjectId] = Ensure<TransformFollower>(body);
            others[info.ObjectId].Follow(info.PosInfo);
        }

        void Move(S_Move move)
        {
            if (others.TryGetValue(move.ObjectId, out var other) && other != null) other.Follow(move.PosInfo);
            else if (move.ObjectId == localId && move.Corrected && LocalPlayer != null)
                LocalPlayer.transform.SetPlacement(Placement.Of(move.PosInfo));
        }

        GameObject Create(ObjectInfo info, GameObject prefab)
        {
            Placement place = Placement.Of(info.PosInfo);
            if (Spawn == null) return prefab != null ? Instantiate(prefab, place.Position.ToUnity(), place.Rotation.ToUnity()) : null;
            GameObject body = Spawn(info);
            if (body != null) body.transform.SetPlacement(place);
            return body;
        }

        void Remove(int objectId)
        {
            if (others.TryGetValue(objectId, out var other) && other != null) Destroy(other.gameObject);
            others.Remove(objectId);
        }

        void ClearOthers()
        {
            foreach (int id in new List<int>(others.Keys)) Remove(id);
        }

        void Clear()
        {
            ClearOthers();
            if (LocalPlayer != null) Destroy(LocalPlayer);
            LocalPlayer = null;
            localId = 0;
        }

        static T Ensure<T>(GameObject body) where T : Component => body.TryGetComponent(out T found) ? found : body.AddComponent<T>();
    }
}
