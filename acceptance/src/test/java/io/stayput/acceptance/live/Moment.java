package io.stayput.acceptance.live;

/** A point in each phase of a live resize, known by the step that the tool reports there. */
public enum Moment {
  /** The internal topics have grown, and the input has not. */
  GROW("Growing live"),
  COPY("Waiting for the apps to catch up"),
  CUT("Cutting"),
  DRAIN("Waiting for the apps to reach the cut"),
  FREEZE("Waiting for the apps to give up"),
  /** Each moved key is in two partitions. */
  TOMBSTONE("Tombstoning"),
  RELEASE("Releasing");

  public final String step;

  Moment(String step) {
    this.step = step;
  }
}
