package io.stayput.app.measure;

import io.stayput.app.broker.Topics;
import io.stayput.resize.cluster.Calls;
import io.stayput.resize.cluster.Connection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.utils.Utils;

/**
 * One measurement's corner of a cluster and of the disk. Every topic and group is named under a
 * random prefix, and closing removes exactly those.
 */
public final class Sandbox implements AutoCloseable {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);
  private static final Duration CLEAN_UP_TIMEOUT = Duration.ofSeconds(30);

  private final String prefix =
      "stayput-measure-" + HexFormat.of().formatHex(new SecureRandom().generateSeed(6)) + "-";
  private final Map<String, Object> clientConfig;
  private final Admin admin;
  private final Path directory;

  public Sandbox(Map<String, Object> userConfig) {
    try (Connection reachable = new Connection(userConfig)) {
      clientConfig = reachable.settings();
      directory = Files.createTempDirectory("stayput-state-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    admin = Admin.create(clientConfig);
  }

  /** The name for a topic or group of this measurement. */
  String name(String suffix) {
    return prefix + suffix;
  }

  /** A new, mutable copy of the connection settings. */
  public Map<String, Object> clientConfig() {
    return new HashMap<>(clientConfig);
  }

  public Admin admin() {
    return admin;
  }

  public Topics topics() {
    return new Topics(admin);
  }

  Path directory() {
    return directory;
  }

  List<String> topicsStartingWith(String start) {
    return Calls.get(admin.listTopics().names()).stream().filter(t -> t.startsWith(start)).toList();
  }

  /** Removes the members that a dead app leaves in its group until their sessions end. */
  void evictMembers(String group) {
    try {
      var described = Calls.get(admin.describeConsumerGroups(List.of(group)).all());
      if (described.values().stream().anyMatch(each -> !each.members().isEmpty())) {
        var everyMember = new RemoveMembersFromConsumerGroupOptions();
        Calls.get(admin.removeMembersFromConsumerGroup(group, everyMember).all());
      }
    } catch (GroupIdNotFoundException | UnknownMemberIdException ignored) {
      // Gone already.
    }
  }

  @Override
  public void close() {
    Uninterrupted.run(
        () -> {
          try {
            removeFromCluster();
          } catch (KafkaException e) {
            throw leftBehind(String.valueOf(e.getMessage()));
          } finally {
            admin.close(Duration.ZERO);
            Utils.closeQuietly(() -> Utils.delete(directory.toFile()), "state directory");
          }
        });
  }

  /** Looks again after deleting, since a request in flight at Ctrl-C can still create a topic. */
  private void removeFromCluster() {
    long deadline = System.nanoTime() + CLEAN_UP_TIMEOUT.toNanos();
    while (deleteAllListed()) {
      if (System.nanoTime() - deadline > 0) {
        throw leftBehind("they are still listed");
      }
      Calls.sleep(POLL_INTERVAL);
    }
  }

  private boolean deleteAllListed() {
    List<String> topics = topicsStartingWith(prefix);
    List<String> groups =
        Calls.get(admin.listGroups().valid()).stream()
            .map(GroupListing::groupId)
            .filter(group -> group.startsWith(prefix))
            .toList();
    try {
      Calls.get(admin.deleteTopics(topics).all());
      groups.forEach(this::evictMembers);
      Calls.get(admin.deleteConsumerGroups(groups).all());
    } catch (UnknownTopicOrPartitionException
        | GroupIdNotFoundException
        | GroupNotEmptyException ignored) {
      // The listing was behind: the next one settles it.
    }
    return !topics.isEmpty() || !groups.isEmpty();
  }

  private MeasurementException leftBehind(String cause) {
    return new MeasurementException(
        String.format(
            "Could not remove the measurement's topics and groups (%s). Delete those whose names"
                + " start with %s.",
            cause, prefix));
  }
}
