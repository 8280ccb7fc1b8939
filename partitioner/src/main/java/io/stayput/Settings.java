package io.stayput;

import io.stayput.control.ControlRecord;
import io.stayput.keys.KeyReader;
import java.util.Locale;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;

/** Declares every {@code stayput.*} setting. The reference in the docs is generated from here. */
final class Settings {
  static final String LAYOUT = "stayput.layout";
  static final String TOPIC_LAYOUT_PREFIX = LAYOUT + ".";
  static final String CLUSTER = "cluster";
  static final String CONTROL_TOPIC = "stayput.control.topic";
  static final String LEASE = "stayput.lease.ms";

  static final ConfigDef DEFINITION =
      new ConfigDef()
          .define(
              TOPIC_LAYOUT_PREFIX + "<topic>",
              ConfigDef.Type.STRING,
              null,
              Importance.HIGH,
              "The layout of one topic: `slots` for a new topic, `slots adopt=murmur2:12` for one"
                  + " that Java producers have filled at 12 partitions. The name may contain dots.")
          .define(
              TOPIC_LAYOUT_PREFIX + "<prefix>*",
              ConfigDef.Type.STRING,
              null,
              Importance.MEDIUM,
              "The layout of every topic whose name starts with the prefix, such as a Streams"
                  + " app's internal topics. A topic's own setting wins, then the longest prefix.")
          .define(
              LAYOUT,
              ConfigDef.Type.STRING,
              null,
              Importance.MEDIUM,
              "The layout of every other topic. It suits a new system, and refuses `adopt`."
                  + " Without it, other topics keep Kafka's own placement, `murmur2`."
                  + " Here or in a setting above, `cluster` follows the layouts recorded in the"
                  + " cluster, for resizes under load.")
          .define(
              KeyReader.DESERIALIZER,
              ConfigDef.Type.CLASS,
              null,
              Importance.MEDIUM,
              "The Kafka `Deserializer` that reads keys for a layout with [`key=`](keys.md), where"
                  + " there are only bytes. It is given all of the client's settings, such as"
                  + " `schema.registry.url`.")
          .define(
              KeyReader.DESERIALIZER_PREFIX + "<setting>",
              ConfigDef.Type.PASSWORD,
              null,
              Importance.LOW,
              "A setting for that deserializer alone. It wins over the client's own.")
          .define(
              CONTROL_TOPIC,
              ConfigDef.Type.STRING,
              ControlRecord.DEFAULT_TOPIC,
              new ConfigDef.NonEmptyString(),
              Importance.LOW,
              "The topic where the cluster's layouts are recorded, as in `--control-topic`.")
          .define(
              LEASE,
              ConfigDef.Type.INT,
              30_000,
              ConfigDef.Range.between(1_000, 3_600_000),
              Importance.LOW,
              "How long a client goes on without an answer from the control topic, and so how long a"
                  + " resize waits for one that has died. It must outlast a broker failover.");

  private static final String NAMESPACE = "stayput";
  private static final int MAX_TYPOS = 2;

  private Settings() {}

  static boolean isForKeyReader(String name) {
    return name.equals(KeyReader.DESERIALIZER) || name.startsWith(KeyReader.DESERIALIZER_PREFIX);
  }

  /** Returns whether a setting was meant for Stayput, even if its first word is misspelt. */
  static boolean isMeantForStayput(String name) {
    String lowerCase = name.strip().toLowerCase(Locale.ROOT);
    int layoutAt = lowerCase.indexOf(".layout");
    return lowerCase.startsWith(NAMESPACE)
        || (layoutAt > 0 && isWithinEdits(lowerCase.substring(0, layoutAt), NAMESPACE, MAX_TYPOS));
  }

  private static boolean isWithinEdits(String left, String right, int edits) {
    if (left.isEmpty() || right.isEmpty()) {
      return left.length() + right.length() <= edits;
    }
    if (left.charAt(0) == right.charAt(0)) {
      return isWithinEdits(left.substring(1), right.substring(1), edits);
    }
    return edits > 0
        && (isWithinEdits(left.substring(1), right, edits - 1)
            || isWithinEdits(left, right.substring(1), edits - 1)
            || isWithinEdits(left.substring(1), right.substring(1), edits - 1));
  }
}
