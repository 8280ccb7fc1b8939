package io.stayput.resize.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.stayput.resize.Refusal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one partition that may have to be written again, in the order they came. A cell
 * holds: size(4), status(1), note(3), highest timestamp so far(8), timestamp(8), key, value,
 * headers. While nothing is put, threads may work on different cells.
 */
final class Spool {
  /** No cell has this position. */
  static final long NOWHERE = 0;

  static final int POSITION_BITS = 38;

  /** The cell holds its key's latest record. */
  static final int LATEST = 1;

  /** The cell has not been copied since it was written. */
  static final int UNCOPIED = 2;

  static final int MAX_CHUNK = 16 << 20;

  private static final int OFFSET_BITS = 21;
  private static final int ALIGNMENT = 8;
  private static final int NOTE_SHIFT = 8;
  private static final int STATUS = 4;
  private static final int HIGHEST = 8;
  private static final int TIMESTAMP = 16;
  private static final int FIELDS = 24;

  private final Scratch scratch;
  private final boolean keepsVersions;
  private final List<ByteBuffer> chunks = new ArrayList<>();
  private int used;
  private long capacity;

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
    int note = previous == NOWHERE ? 0 : note(previous);
    ByteBuffer cell = chunk(position).position(offset(position) + STATUS);
    cell.putInt((note << NOTE_SHIFT) | LATEST | UNCOPIED)
        .putLong(highest)
        .putLong(entry.timestamp());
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
    ByteBuffer cell = view(position, TIMESTAMP);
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

  byte[] key(long position) {
    return requireNonNull(read(view(position, FIELDS)));
  }

  /** Whether the cell has a value, unlike a tombstone. */
  boolean hasValue(long position) {
    return chunk(position).getInt(afterFields(position, 1)) >= 0;
  }

  int headers(long position) {
    return chunk(position).getInt(afterFields(position, 2));
  }

  /** As {@link Entry#bytes}, without fetching the value. */
  int bytes(long position) {
    ByteBuffer chunk = chunk(position);
    int at = afterFields(position, 2);
    int fields = 2 * chunk.getInt(at);
    at = skip(chunk, at + Integer.BYTES, fields);
    return at - offset(position) - FIELDS - (3 + fields) * Integer.BYTES;
  }

  private int afterFields(long position, int fields) {
    return skip(chunk(position), offset(position) + FIELDS, fields);
  }

  private static int skip(ByteBuffer chunk, int from, int fields) {
    int at = from;
    for (int field = 0; field < fields; field++) {
      at += Integer.BYTES + Math.max(chunk.getInt(at), 0);
    }
    return at;
  }

  private ByteBuffer view(long position, int field) {
    return chunk(position)
        .duplicate()
        .order(ByteOrder.nativeOrder())
        .position(offset(position) + field);
  }

  long timestamp(long position) {
    return chunk(position).getLong(offset(position) + TIMESTAMP);
  }

  /** The 24 bits last noted on this cell or, before it was put, on its key's previous one; or 0. */
  int note(long position) {
    return chunk(position).getInt(offset(position) + STATUS) >>> NOTE_SHIFT;
  }

  void note(long position, int note) {
    int at = offset(position) + STATUS;
    int status = chunk(position).getInt(at) & ((1 << NOTE_SHIFT) - 1);
    chunk(position).putInt(at, (note << NOTE_SHIFT) | status);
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
    for (long at = next(NOWHERE, status); at != NOWHERE; at = next(at, status)) {
      visitor.accept(at);
    }
  }

  /** The first such cell after {@code position}. {@link #NOWHERE} is both the start and the end. */
  long next(long position, int status) {
    int index = position == NOWHERE ? 0 : index(position);
    int at = position == NOWHERE ? 0 : offset(position) + chunk(position).getInt(offset(position));
    for (; index < chunks.size(); index++, at = 0) {
      ByteBuffer chunk = chunks.get(index);
      for (; at < chunk.capacity() && chunk.getInt(at) != 0; at += chunk.getInt(at)) {
        if ((chunk.getInt(at + STATUS) & status) == status) {
          return position(index, at);
        }
      }
    }
    return NOWHERE;
  }

  /** How many bytes of working memory it holds. */
  long capacity() {
    return capacity;
  }

  /** Gives the memory back. The spool must not be used again. */
  void release() {
    chunks.forEach(scratch::release);
  }

  private long append(int bytes) {
    int size = (bytes + ALIGNMENT - 1) & -ALIGNMENT;
    int last = chunks.isEmpty() ? 0 : chunks.get(chunks.size() - 1).capacity();
    if (size > last - used) {
      if (chunks.size() + 1 == 1 << (POSITION_BITS - OFFSET_BITS)) {
        throw new Refusal("More than a terabyte would leave one partition, which is the limit.");
      }
      // Just under a power of two, or an array's header would claim another region of the heap.
      int usual = (int) Math.min(MAX_CHUNK, Math.max(1024, Long.highestOneBit(capacity / 2) - 64));
      chunks.add(scratch.allocate(Math.max(size, usual)));
      capacity += Math.max(size, usual);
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
    return chunks.get(index(position));
  }

  private static int index(long position) {
    return (int) (position >>> OFFSET_BITS) - 1;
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
