package io.stayput.benchmarks.placement;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** How one call of a partitioner is timed, and on which keys. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(NANOSECONDS)
@Warmup(iterations = 4, time = 100, timeUnit = MILLISECONDS)
@Measurement(iterations = 5, time = 80, timeUnit = MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "-Xmx512m")
@State(Scope.Thread)
public abstract class OneCall {
  /** With a few thousand, the branch predictor would learn the keys. */
  static final int KEYS = 1 << 16;

  /** Keys of lower-case letters. {@code length} is their bytes, or "mixed" for 5 to 40. */
  static byte[][] randomKeys(String length) {
    var random = new SplittableRandom(1);
    byte[][] keys = new byte[KEYS][];
    for (int i = 0; i < KEYS; i++) {
      keys[i] = new byte[length.equals("mixed") ? random.nextInt(5, 41) : Integer.parseInt(length)];
      for (int at = 0; at < keys[i].length; at++) {
        keys[i][at] = (byte) random.nextInt('a', 'z' + 1);
      }
    }
    return keys;
  }
}
