package io.stayput.resize.state;

/**
 * Refuses a changelog that will not fit in working memory as soon as its first partitions show it,
 * and not hours later when the disk is full. Thread-safe.
 */
final class Forecast {
  private final Scratch scratch;
  private int partitions;
  private long allOffsets;
  private long unbegunOffsets;
  private int samples;

  /** The least of any partition, so that one with unusual entries refuses nothing. */
  private double bytesPerOffset = Double.MAX_VALUE;

  Forecast(Scratch scratch) {
    this.scratch = scratch;
  }

  /** Expects a partition that is to be read from its start. One without offsets does not count. */
  synchronized Part add(long offsets) {
    partitions += offsets > 0 ? 1 : 0;
    allOffsets += offsets;
    unbegunOffsets += offsets;
    return new Part(offsets);
  }

  private synchronized void begin(long offsets) {
    unbegunOffsets -= offsets;
  }

  private synchronized void sample(long bytes, long offsets) {
    // A nearly empty partition finishes first, and says nothing about the others.
    if (offsets == 0 || offsets < allOffsets / partitions / 2) {
      return;
    }
    bytesPerOffset = Math.min(bytesPerOffset, (double) bytes / offsets);
    if (++samples > 1) {
      scratch.require((long) (bytesPerOffset * unbegunOffsets));
    }
  }

  /** One partition, for the thread that reads it. */
  final class Part {
    private final long offsets;
    private boolean begun;

    private Part(long offsets) {
      this.offsets = offsets;
    }

    void begun() {
      if (!begun) {
        begun = true;
        begin(offsets);
      }
    }

    void finished(long bytes) {
      begun();
      sample(bytes, offsets);
    }
  }
}
