package io.stayput.resize;

/**
 * The misplaced records of a topic that its apps have yet to process.
 *
 * @param examples where the first few lie
 * @param sent whether they have been sent to their owners
 */
public record Rerouted(String topic, String layout, long records, String examples, boolean sent) {}
