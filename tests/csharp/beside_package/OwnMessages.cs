using System;
using Coins;
using Madang.Mmo;
using Madang.Protobuf;
using static Test;

// A game's own messages, in another assembly than the package.
static class OwnMessages
{
    static readonly C_Take Take = new C_Take { Coin = 3, At = new Vec3 { X = 1.5f } };

    public static void TheyTravelInACustomPacket()
    {
        var sent = new C_Custom { Data = Take.ToByteString() };
        Equal(Take, C_Take.Parser.ParseFrom(C_Custom.Parser.ParseFrom(sent.ToByteArray()).Data));
    }

    public static void TheirIdsGetAManagerOfTheirOwn()
    {
        var packets = new Coins.PacketManager<object>();
        Equal<IMessage>(Take, packets.Decode(new ArraySegment<byte>(packets.Encode(Take))));
    }
}
