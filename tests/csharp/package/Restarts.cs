using Madang;
using Madang.Mmo;
using static Script;
using static Test;

// An app that keeps its ticket, and is started again.
static class Restarts
{
    static string TicketOfSecondNode(string first = "first:1", string second = "[::1]:2")
    {
        var game = new Script(first);
        game.Client.JoinRoom();
        game.Say(Hello("t1"), new S_Redirect { Address = second });
        game.Say(Hello("t2"), Entry(7));
        return game.Kept;
    }

    static string Dialled(Script game) => $"{game.Server.Address} {game.Server.Hello.ResumeToken}".Trim();

    public static void TheTicketLeadsToTheNodeThatHasTheSeat()
    {
        Equal("ws://second/a b t2", Dialled(new Script(ticket: TicketOfSecondNode(second: "ws://second/a b"))));
        var game = new Script(ticket: TicketOfSecondNode());
        Equal("tcp://[::1]:2/ t2", Dialled(game));
        bool wasResumed = false;
        game.Client.Connected += () => wasResumed = game.Client.Resumed;
        game.Say(Hello("t3", resumed: true), Entry(7));
        Equal("connected, enter 7", game.Told());
        True(wasResumed);
        Equal("tcp://[::1]:2/ t3", Dialled(new Script(ticket: game.Kept)));
    }

    public static void AResumeGivesANewTicket()
    {
        var game = InRoom();
        game.Cut();
        game.Say(Hello("t2", resumed: true));
        Equal("tcp://first:1/ t2", Dialled(new Script(ticket: game.Kept)));
    }

    public static void ATicketThatDoesNotFitIsIgnored()
    {
        string good = TicketOfSecondNode();
        foreach (string bad in new[] { "", "  ", "t2", good.Substring(0, 12), good.Replace(":2", ":x"), good + "\ud800", good + new string('a', 70000) })
            Equal("tcp://first:1/", Dialled(new Script(ticket: bad)));
        Equal("tcp://other:1/", Dialled(new Script("other:1", good)));
        string downgraded = TicketOfSecondNode("wss://first/", "wss://second/").Replace("wss://second", "ws://second");
        Equal("wss://first/", Dialled(new Script("wss://first/", downgraded)));
    }

    public static void ANodeThatIsGoneLeadsBackToTheAddress()
    {
        var game = new Script(ticket: TicketOfSecondNode());
        game.Client.JoinRoom();
        game.Cut();
        Equal("tcp://first:1/", Dialled(game));
        game.Say(Hello("t3"));
        Equal("connected", game.Told());
        Equal("C_Hello C_JoinRoom", game.Server.Heard());

        game = new Script(ticket: TicketOfSecondNode());
        game.Say(new S_Close { Reason = CloseReason.Shutdown });
        game.Cut();
        Equal("disconnected: cannot connect to first:1: cut", game.Told());
    }

    public static void SuspendingClosesWithoutALeave()
    {
        var game = InRoom();
        Equal(game.Kept, game.Client.Suspend());
        game.Client.Disconnect();
        game.Pass(5);
        Equal("leave", game.Told());
        Equal("", game.Server.Heard());
        True(game.Server.IsClosed && game.Lines.Count == 1 && game.Client.ResumeTicket == null);
    }

    public static void ATicketsHandlerMayThrowOrDisconnect()
    {
        var game = new Script();
        game.Client.ResumeTicketChanged += _ => { throw new System.IO.IOException("disk full"); };
        Throws<System.IO.IOException>("disk full", () => game.Say(Hello("t1"), Entry(7)));
        game.Pass(0);
        Equal("connected, enter 7", game.Told());

        game = new Script();
        game.Client.ResumeTicketChanged += _ => game.Client.Disconnect();
        game.Say(Hello("t1"));
        Equal("", game.Told());
    }
}
