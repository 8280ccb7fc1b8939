package io.stayput.resize.state;

import io.stayput.resize.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Working memory: the heap up to a quarter of its size, and past that a mapped temporary file that
 * only this user can read and that goes with the process. Thread-safe.
 */
public final class Scratch implements AutoCloseable {
  private static final long DISK_RESERVE = 256L << 20;

  /** Linux allows a process 65,530 mappings, so regions are cut from ever larger ones. */
  private static final int LARGEST_MAPPING = 1 << 30;

  private final Map<Integer, Deque<ByteBuffer>> spareRegions = new HashMap<>();
  private final Path directory = Path.of(System.getProperty("java.io.tmpdir"));
  private long heapLeft;
  private long diskLeft;
  private long spareBytes;
  private ByteBuffer mapping = ByteBuffer.allocate(0);
  private @Nullable FileChannel file;

  public Scratch() {
    this(Runtime.getRuntime().maxMemory() / 4);
  }

  Scratch(long heapBytes) {
    this(heapBytes, Long.MAX_VALUE);
  }

  Scratch(long heapBytes, long diskBytes) {
    heapLeft = heapBytes;
    diskLeft = diskBytes;
  }

  /** Returns zeroed bytes. */
  ByteBuffer allocate(int size) {
    ByteBuffer spare = null;
    synchronized (this) {
      if (size <= heapLeft) {
        heapLeft -= size;
      } else if (spares(size).isEmpty()) {
        return map(size).order(ByteOrder.nativeOrder());
      } else {
        spare = spares(size).remove();
        spareBytes -= size;
      }
    }
    if (spare == null) {
      return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
    }
    for (int at = 0; at < size; at += Long.BYTES) {
      spare.putLong(at, 0);
    }
    return spare;
  }

  synchronized void release(ByteBuffer buffer) {
    if (buffer.isDirect()) {
      spares(buffer.capacity()).add(buffer);
      spareBytes += buffer.capacity();
    } else {
      heapLeft += buffer.capacity();
    }
  }

  /** Refuses unless this many more bytes can be had. */
  synchronized void require(long bytes) {
    if (bytes > heapLeft + spareBytes) {
      requireDisk(bytes - heapLeft - spareBytes);
    }
  }

  /** The file is sparse, so what was handed out may not yet show in the disk's free space. */
  private void requireDisk(long bytes) {
    diskLeft = Math.min(diskLeft, directory.toFile().getUsableSpace() - DISK_RESERVE);
    if (bytes > diskLeft) {
      throw refusal(
          String.format(
              Locale.ROOT,
              "it needs about %,d MB more, and there is room for %,d MB",
              (bytes >> 20) + 1,
              Math.max(diskLeft, 0) >> 20));
    }
  }

  private Deque<ByteBuffer> spares(int size) {
    return spareRegions.computeIfAbsent(size, unused -> new ArrayDeque<>());
  }

  private ByteBuffer map(int size) {
    requireDisk(size);
    diskLeft -= size;
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile(directory, "stayput", ".scratch"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      if (mapping.remaining() < size) {
        long usual = Math.min(LARGEST_MAPPING, Long.highestOneBit(file.size() / 4));
        mapping = file.map(FileChannel.MapMode.READ_WRITE, file.size(), Math.max(size, usual));
      }
    } catch (IOException e) {
      throw refusal(e.toString());
    }
    ByteBuffer region = mapping.slice(mapping.position(), size);
    mapping.position(mapping.position() + size);
    return region;
  }

  private Refusal refusal(String cause) {
    return new Refusal(
        "The state outgrows the heap, and %s cannot take the rest: %s. Free some space, or set"
            + " -Djava.io.tmpdir or -Xmx in JAVA_OPTS, and run the same command again.",
        directory, cause);
  }

  @Override
  public synchronized void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
