package io.stayput.app.measure;

import java.util.HashMap;
import java.util.Map;

/**
 * Holds a store's entries against the right answer. A key is right only if exactly one task has it,
 * with the right value; a missing key and one that nobody sent are wrong too.
 */
final class StoreCheck {
  private final Map<String, Long> expected;
  private final Map<String, Boolean> isRight = new HashMap<>();
  private final long[] keysPerPartition;

  StoreCheck(Map<String, Long> expected, int partitions) {
    this.expected = expected;
    this.keysPerPartition = new long[partitions];
  }

  void found(int partition, String key, Long value) {
    keysPerPartition[partition]++;
    isRight.merge(key, value.equals(expected.get(key)), (first, second) -> false);
  }

  long checkedKeys() {
    return expected.size()
        + isRight.keySet().stream().filter(k -> !expected.containsKey(k)).count();
  }

  long wrongKeys() {
    return checkedKeys() - isRight.values().stream().filter(right -> right).count();
  }

  long[] keysPerPartition() {
    return keysPerPartition.clone();
  }
}
