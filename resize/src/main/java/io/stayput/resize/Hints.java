package io.stayput.resize;

import io.stayput.control.InternalTopics;
import io.stayput.placement.Layout;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the cluster cannot tell about an app.
 *
 * @param topologies the output of {@code Topology.describe()}, by application id
 * @param storeKinds how to read a store's keys, by store or changelog name: a kind, or the name of
 *     a class that implements {@code Function<byte[], byte[]>} from changelog key to record key
 * @param internalLayout the layout of the repartition topics, if it is not that of the inputs
 * @param keptTopics repartition topics whose count is fixed in the app's code, and topics that only
 *     look like the app's: by name, or as {@code PREFIX*}
 */
public record Hints(
    Map<String, String> topologies,
    Map<String, String> storeKinds,
    @Nullable Layout internalLayout,
    Set<String> keptTopics) {
  public static final Hints NONE = new Hints(Map.of(), Map.of(), null, Set.of());

  public Hints {
    topologies = Map.copyOf(topologies);
    storeKinds = Map.copyOf(storeKinds);
    keptTopics = Set.copyOf(keptTopics);
  }

  /** Whether the user says that a topic with the name of an app's own is not the app's. */
  public boolean disowns(String topic) {
    return keptTopics.stream()
        .anyMatch(
            kept ->
                covers(kept, topic) && (kept.endsWith("*") || InternalTopics.isChangelog(topic)));
  }

  /** Whether an item of {@link #keptTopics} stands for the topic. */
  public static boolean covers(String kept, String topic) {
    return kept.endsWith("*")
        ? topic.startsWith(kept.substring(0, kept.length() - 1))
        : kept.equals(topic);
  }
}
