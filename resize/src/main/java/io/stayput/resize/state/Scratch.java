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
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Working memory: the heap up to a quarter of its size, and past that a mapped temporary file that
 * only this user can read and that goes with the process. Thread-safe.
 */
public final class Scratch implements AutoCloseable {
  private static final long DISK_RESERVE = 256L << 20;

  private final Map<Integer, Deque<ByteBuffer>> spareRegions = new HashMap<>();
  private final Path directory = Path.of(System.getProperty("java.io.tmpdir"));
  private long heapLeft;
  private @Nullable FileChannel file;

  public Scratch() {
    this(Runtime.getRuntime().maxMemory() / 4);
  }

  Scratch(long heapBytes) {
    heapLeft = heapBytes;
  }

  /** Returns zeroed bytes. */
  ByteBuffer allocate(int size) {
    ByteBuffer spare;
    synchronized (this) {
      if (size <= heapLeft) {
        heapLeft -= size;
        return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
      }
      spare = spares(size).poll();
      if (spare == null) {
        return map(size).order(ByteOrder.nativeOrder());
      }
    }
    for (int at = 0; at < size; at += Long.BYTES) {
      spare.putLong(at, 0);
    }
    return spare;
  }

  synchronized void release(ByteBuffer buffer) {
    if (buffer.isDirect()) {
      spares(buffer.capacity()).add(buffer);
    } else {
      heapLeft += buffer.capacity();
    }
  }

  private Deque<ByteBuffer> spares(int size) {
    return spareRegions.computeIfAbsent(size, unused -> new ArrayDeque<>());
  }

  private ByteBuffer map(int size) {
    try {
      if (Files.getFileStore(directory).getUsableSpace() < size + DISK_RESERVE) {
        throw new IOException("it is full");
      }
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile(directory, "stayput", ".scratch"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      return file.map(FileChannel.MapMode.READ_WRITE, file.size(), size);
    } catch (IOException e) {
      throw new Refusal(
          "The state outgrew the heap, and %s cannot take the rest: %s. Free some space, or set"
              + " -Djava.io.tmpdir or -Xmx in JAVA_OPTS, and run the same command again.",
          directory, e.getMessage());
    }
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
