package io.stayput.app.measure;

/** The events that the app processed in one second. With none, both delays are 0. */
public record Second(
    long epochSecond, long records, long medianDelayMillis, long worstDelayMillis) {}
