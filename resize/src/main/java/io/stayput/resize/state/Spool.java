package io.stayput.resize.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.stayput.resize.Refusal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one partition that may have to be written again, in the order they came. A cell
 * holds: size(4), status(4), highest timestamp so far(8), timestamp(8), key, value, headers.
 */
final class Spool {
  /** No cell has this position. */
  static final long NOWHERE = 0;

  static final int POSITION_BITS = 38;

  /** The cell holds its key's latest record. */
  static final int LATEST = 1;

  /** The cell has not been copied since it was written. */
  static final int UNCOPIED = 2;

  private static final int OFFSET_BITS = 21;
  private static final int ALIGNMENT = 8;
  private static final int MAX_CHUNK = ALIGNMENT << OFFSET_BITS;
  private static final int STATUS = 4;
  private static final int HIGHEST = 8;
  private static final int TIMESTAMP = 16;
  private static final int FIELDS = 24;

  private final Scratch scratch;
  private final boolean keepsVersions;
  private final List<ByteBuffer> chunks = new ArrayList<>();
  private int used;

  Spool(Scratch scratch, boolean keepsVersions) {
    this.scratch = scratch;
    this.keepsVersions = keepsVersions;
  }

  /** Stores the record that follows the one at {@code previous}, and returns its position. */
  long put(long previous, Entry entry, long highest) {
    int size = FIELDS + (3 + 2 * entry.headers().length) * Integer.BYTES + entry.bytes();
    long position = previous;
    if (previous != NOWHERE) {
      clear(previous, LATEST);
    }
    if (previous == NOWHERE || keepsVersions) {
      position = append(size);
    } else if (size > chunk(previous).getInt(offset(previous))) {
      // Room to spare, or a value that grows with each update would take quadratic space.
      position = append(size + size / 2);
    }
    ByteBuffer cell = chunk(position).position(offset(position) + STATUS);
    cell.putInt(LATEST | UNCOPIED).putLong(highest).putLong(entry.timestamp());
    write(cell, entry.key());
    write(cell, entry.value());
    cell.putInt(entry.headers().length);
    for (Header header : entry.headers()) {
      write(cell, header.key().getBytes(UTF_8));
      write(cell, header.value());
    }
    return position;
  }

  Entry get(long position) {
    ByteBuffer cell = chunk(position).position(offset(position) + TIMESTAMP);
    long timestamp = cell.getLong();
    byte[] key = requireNonNull(read(cell));
    byte[] value = read(cell);
    int count = cell.getInt();
    Header[] headers = count == 0 ? Entry.NO_HEADERS : new Header[count];
    for (int i = 0; i < count; i++) {
      headers[i] = new StoredHeader(new String(requireNonNull(read(cell)), UTF_8), read(cell));
    }
    return new Entry(key, value, timestamp, headers);
  }

  /** The highest timestamp in the partition up to this record. */
  long highestTimestamp(long position) {
    return chunk(position).getLong(offset(position) + HIGHEST);
  }

  boolean has(long position, int status) {
    return (chunk(position).getInt(offset(position) + STATUS) & status) == status;
  }

  void clear(long position, int status) {
    int at = offset(position) + STATUS;
    chunk(position).putInt(at, chunk(position).getInt(at) & ~status);
  }

  /** Visits the position of each cell that has all the bits of {@code status}. */
  void forEach(int status, LongConsumer visitor) {
    for (int index = 0; index < chunks.size(); index++) {
      ByteBuffer chunk = chunks.get(index);
      for (int at = 0; at < chunk.capacity() && chunk.getInt(at) != 0; at += chunk.getInt(at)) {
        if ((chunk.getInt(at + STATUS) & status) == status) {
          visitor.accept(position(index, at));
        }
      }
    }
  }

  private long append(int bytes) {
    int size = (bytes + ALIGNMENT - 1) & -ALIGNMENT;
    int last = chunks.isEmpty() ? 0 : chunks.get(chunks.size() - 1).capacity();
    if (size > last - used) {
      if (chunks.size() + 1 == 1 << (POSITION_BITS - OFFSET_BITS)) {
        throw new Refusal("More than a terabyte would leave one partition, which is the limit.");
      }
      int usual =
          last >= MAX_CHUNK / 2 ? MAX_CHUNK : Math.max(1024, Integer.highestOneBit(last) * 2);
      chunks.add(scratch.allocate(Math.max(size, usual)));
      used = 0;
    }
    long position = position(chunks.size() - 1, used);
    chunk(position).putInt(used, size);
    used += size;
    return position;
  }

  private static long position(int chunk, int offset) {
    return ((chunk + 1L) << OFFSET_BITS) | (offset / ALIGNMENT);
  }

  private ByteBuffer chunk(long position) {
    return chunks.get((int) (position >>> OFFSET_BITS) - 1);
  }

  private static int offset(long position) {
    return (int) (position & ((1 << OFFSET_BITS) - 1)) * ALIGNMENT;
  }

  private static void write(ByteBuffer cell, byte @Nullable [] bytes) {
    if (bytes == null) {
      cell.putInt(-1);
    } else {
      cell.putInt(bytes.length).put(bytes);
    }
  }

  private static byte @Nullable [] read(ByteBuffer cell) {
    int length = cell.getInt();
    if (length < 0) {
      return null;
    }
    byte[] bytes = new byte[length];
    cell.get(bytes);
    return bytes;
  }

  @SuppressWarnings("ArrayRecordComponent") // The interface asks for the array.
  private record StoredHeader(String key, byte @Nullable [] value) implements Header {}
}
