using System;
using System.Linq;
using System.Numerics;
using Madang;
using Madang.Mmo;
using static Test;

static class Motion
{
    const double Delay = 0.2;

    static Placement At(double x, float yaw = 0) => new Placement { Position = new Vector3((float)x, 0, 0), Euler = new Vector3(0, yaw, 0) };

    static int SentInTenSeconds(int framesPerSecond, Func<double, Placement> path)
    {
        var gate = new SendGate();
        var times = Enumerable.Range(0, 10 * framesPerSecond).Select(frame => (double)frame / framesPerSecond);
        return times.Count(now => gate.Admits(path(now), now, 1.0 / 15));
    }

    public static void AWalkerSendsAtTheRateWhateverTheFrameRate()
    {
        foreach (int framesPerSecond in new[] { 24, 60, 144 }) Near(150, SentInTenSeconds(framesPerSecond, now => At(now)), 1);
        Near(150, SentInTenSeconds(60, now => At(0, (float)now * 30)), 1);
    }

    public static void OneThatStandsOrTremblesSendsOnce()
    {
        Equal(1, SentInTenSeconds(60, now => At(3)));
        Equal(1, SentInTenSeconds(60, now => At(Math.Sin(now) / 2000, now < 5 ? 359.99f : 0.01f)));
    }

    public static void TheLastStepIsSentWhenItsTurnComes()
    {
        var gate = new SendGate();
        True(gate.Admits(At(0), 0, 0.1) && !gate.Admits(At(1), 0.05, 0.1) && gate.Admits(At(1), 0.1, 0.1));
        True(!gate.Admits(At(1), 1, 0.1));
        gate.Forget();
        True(gate.Admits(At(1), 1, 0.1));
    }

    public static void ASteadyWalkIsShownLateSmoothAndAtItsSpeed()
    {
        var trail = new Trail();
        for (int frame = 0; frame <= 180; frame++)
        {
            double now = frame / 60.0;
            if (frame % 6 == 0 && now <= 2) trail.Add(At(5 * now), now, Delay);
            trail.Advance(now);
            if (now > 0.4) Near(5 * Math.Min(now - Delay, 2), trail.Position.X);
            if (now > 0.4 && now < 2.15) Near(5, trail.Velocity.X);
        }
        Equal(Vector3.Zero, trail.Velocity);
    }

    public static void AStepAfterARestStartsFromWhereItStood()
    {
        var trail = new Trail();
        True(!trail.Advance(0));
        trail.Add(At(4), 0, Delay);
        trail.Add(At(6), 60, Delay);
        foreach (double progress in new[] { 0, 0.5, 1 })
        {
            trail.Advance(60 + progress * Delay);
            Near(4 + 2 * progress, trail.Position.X);
        }
    }

    public static void ABurstIsCaughtUpWith()
    {
        var trail = new Trail();
        for (int x = 0; x <= 30; x++) trail.Add(At(x), 0, Delay);
        trail.Advance(Delay + 0.1);
        Near(13, trail.Position.X);
        trail.Advance(0.5);
        Near(30, trail.Position.X);
    }

    public static void ATurnTakesTheShortWay()
    {
        var trail = new Trail();
        trail.Add(At(0, 350), 0, Delay);
        trail.Add(At(0, 10), 0, Delay);
        trail.Advance(Delay / 2);
        Near(1, Vector3.Transform(Vector3.UnitZ, trail.Rotation).Z);
    }

    public static void AnglesAndCellsMeanWhatTheyDoInUnity()
    {
        // z takes right to up, x takes up to forward, and y takes forward to right.
        Near(1, Vector3.Transform(Vector3.UnitX, new Placement { Euler = new Vector3(90, 90, 90) }.Rotation).X);
        Near(1, Vector3.Transform(Vector3.UnitZ, At(0, 90).Rotation).X);
        Equal(new Vector3(1, 0, 2), Placement.Of(new PositionInfo { PosX = 1, PosY = 2 }).Position);
    }
}
