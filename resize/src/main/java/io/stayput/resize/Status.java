package io.stayput.resize;

import java.time.Duration;
import java.util.List;

/**
 * The latest resize in a cluster.
 *
 * @param phase {@code none} if there has never been one
 * @param running whether a run has shown a sign of life in the last seconds
 * @param waitingFor what that run is doing or waiting for, or what the resize needs to go on
 * @param appsHeld whether running apps process no new records until the resize is finished
 * @param silence the time since that sign of life
 */
public record Status(
    String phase,
    boolean finished,
    boolean running,
    List<String> topics,
    List<String> applications,
    String from,
    String to,
    String waitingFor,
    boolean appsHeld,
    Duration silence) {}
