using Madang;
using UnityEngine;

// Start `madang`, put this on an empty GameObject, and run the scene twice. The arrow keys move you.
public class TwoPlayers : MonoBehaviour
{
    public string address = "127.0.0.1:7777"; // On WebGL: ws://127.0.0.1:7778/mmo
    MadangRoom room;

    void Start()
    {
        Application.runInBackground = true;
        room = gameObject.AddComponent<MadangRoom>();
        room.Spawn = info => GameObject.CreatePrimitive(PrimitiveType.Capsule);
        room.Client.Disconnected += reason => Debug.LogWarning(reason);
        room.Client.Connect(address);
        room.Client.JoinRoom(rules: "roam");
    }

    void Update()
    {
        if (room.LocalPlayer == null) return;
        var step = new Vector3(Input.GetAxis("Horizontal"), 0, Input.GetAxis("Vertical"));
        room.LocalPlayer.transform.position += step * (5 * Time.deltaTime);
    }
}
