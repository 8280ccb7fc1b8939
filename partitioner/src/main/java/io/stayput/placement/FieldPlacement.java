package io.stayput.placement;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The placement of a layout with {@code key=FIELDS}. It never hashes a key's own bytes, so it
 * refuses them until {@code io.stayput.keys.KeyReader} has given it a way to decode them.
 */
public final class FieldPlacement extends Placement {
  private final Placement inner;
  private final List<String> fields;
  private final @Nullable UnaryOperator<byte[]> encoder;

  FieldPlacement(Placement inner, List<String> fields) {
    this(inner, fields, null);
  }

  private FieldPlacement(
      Placement inner, List<String> fields, @Nullable UnaryOperator<byte[]> encoder) {
    super(inner.partitions());
    this.inner = inner;
    this.fields = fields;
    this.encoder = encoder;
  }

  /** Returns the fields that count, in order, with a dot before each nested name. */
  public List<String> fields() {
    return fields;
  }

  /** Returns the partition of a key whose fields have this encoding. */
  public int partitionOfFields(byte[] encoding) {
    return inner.partition(encoding);
  }

  /** As {@link #partitionOfFields(byte[])}, for the first {@code length} bytes. */
  public int partitionOfFields(byte[] encoding, int length) {
    return inner.partition(encoding, 0, length);
  }

  /** Returns this placement, with a function from a key's bytes to the encoding of its fields. */
  public FieldPlacement with(UnaryOperator<byte[]> encoder) {
    return new FieldPlacement(inner, fields, encoder);
  }

  /**
   * Returns the encoding of a serialized key's fields.
   *
   * @throws UnreadableKeyException if the key does not have them
   */
  public byte[] fieldsOf(byte[] key) {
    if (encoder == null) {
      throw new IllegalStateException(
          "key="
              + String.join(",", fields)
              + " cannot place a key's bytes without a deserializer. Use KeyReader.bind.");
    }
    return encoder.apply(key);
  }

  @Override
  int place(byte[] key, int offset, int length) {
    byte[] own = length == key.length ? key : Arrays.copyOfRange(key, offset, offset + length);
    return partitionOfFields(fieldsOf(own));
  }
}
