using System;
using System.Collections.Generic;
using Google.Protobuf;
using Google.Protobuf.Collections;
using Google.Protobuf.Protocol;
using Google.Protobuf.WellKnownTypes;
using static Test;

class PacketSession
{
    public readonly List<int> Seen = new List<int>();
}

// A project's own manager, which must be able to stay.
class PacketManager
{
    public static IMessage Make<T>(ArraySegment<byte> frame) where T : IMessage, new()
    {
        T packet = new T();
        packet.MergeFrom(frame.Array, frame.Offset + 4, frame.Count - 4);
        return packet;
    }
}

// What clients that were written against Google's DLL do with it.
static class ExistingClient
{
    static readonly S_Move Move = new S_Move { ObjectId = 7, PosInfo = new PositionInfo { MoveDir = MoveDir.Up, PosX = -1 } };

    static void S_MoveHandler(PacketSession session, IMessage packet) => session.Seen.Add((packet as S_Move).PosInfo.PosX);

    public static void ItsOwnFramingAndManagerStillWork()
    {
        IMessage packet = Move;
        Equal(MsgId.SMove, (MsgId)Enum.Parse(typeof(MsgId), packet.Descriptor.Name.Replace("_", string.Empty)));
        var frame = new byte[packet.CalculateSize() + 4];
        packet.ToByteArray().CopyTo(frame, 4);
        Equal(packet, PacketManager.Make<S_Move>(new ArraySegment<byte>(frame)));
        Equal("{ objectId: 7, posInfo: { moveDir: Up, posX: -1 } }", packet.ToString());
    }

    public static void TheGeneratedManagerTakesOldAndTypedHandlers()
    {
        var packets = new PacketManager<PacketSession>();
        var session = new PacketSession();
        IDisposable old = packets.On<S_Move>(S_MoveHandler);
        packets.On<S_Move>((to, move) => to.Seen.Add(move.ObjectId));
        IMessage packet = packets.Decode(new ArraySegment<byte>(packets.Encode(Move)));
        True(packets.Dispatch(session, packet));
        old.Dispose();
        packets.Dispatch(session, packet);
        Equal("-1 7 7", string.Join(" ", session.Seen));
        True(!packets.Dispatch(session, new S_Spawn()));
    }

    public static void FramesHaveTheShortHeader()
    {
        var packets = new PacketManager<PacketSession>();
        Equal("06002c010a00", Hex(packets.Encode(new S_Spawn { Objects = { new PositionInfo() } })));
        Equal(null, packets.Decode(new ArraySegment<byte>(Bytes("04000600"))));
        Throws<InvalidProtocolBufferException>("not one whole frame", () => packets.Decode(new ArraySegment<byte>(Bytes("05000500"))));
        Throws<ArgumentException>("MsgId has no value for", () => packets.Encode(new Unlisted()));
        var crowd = new S_Spawn();
        for (int i = 0; i < 32766; i++) crowd.Objects.Add(new PositionInfo());
        Throws<ArgumentException>("takes 65536 bytes", () => packets.Encode(crowd));
    }

    public static void CopiesShareNothing()
    {
        var spawn = new S_Spawn { Objects = { new PositionInfo { PosX = 1 } } };
        RepeatedField<PositionInfo> copies = spawn.Clone().Objects;
        copies[0].PosX = 2;
        new S_Move(Move).PosInfo.PosX = 2;
        True(spawn.Objects[0].PosX == 1 && Move.PosInfo.PosX == -1);
    }

    public static void TimestampsConvert()
    {
        DateTime time = new DateTime(1969, 12, 31, 23, 59, 59, 250, DateTimeKind.Utc);
        var entry = new S_EnterGame { At = time.ToTimestamp() };
        True(entry.At == new Timestamp { Seconds = -1, Nanos = 250000000 } && entry.At < new Timestamp());
        Equal(time, entry.At.ToDateTime());
    }
}
