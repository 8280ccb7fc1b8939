package io.stayput.acceptance.stopped;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.acceptance.TestCluster;
import io.stayput.acceptance.workload.TopicRecords;
import io.stayput.resize.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A record that a broker would not take again is refused in the plan, and any other moves. */
class RecordLimitsIT {
  private static final String MOVING = Site.movingKey("murmur2", 3, 5);
  private static final long MINUTE = Duration.ofMinutes(1).toMillis();

  private final Site site = new Site();

  /** The broker is the judge of the plan's estimate: it must take the copy at just that limit. */
  @ParameterizedTest
  @ValueSource(strings = {"producer", "uncompressed", "gzip", "snappy", "lz4"})
  void aRecordPastTheTopicsLimitIsRefusedWithALimitThatIsEnough(String codec) {
    site.plant("murmur2", 3);
    String value = text(300_000);
    put(MOVING, System.currentTimeMillis(), value);
    site.configure(site.changelog, "compression.type", codec);
    site.configure(site.changelog, "max.message.bytes", "50000");

    var refused = site.tryResize(5);
    Site.fails(refused, "would reject the copy of '" + MOVING, "max.message.bytes from 50,000");
    assertThat(site.partitions(site.changelog)).isEqualTo(3);

    Matcher needed = Pattern.compile("takes ([\\d,]+) bytes").matcher(refused.err());
    assertThat(needed.find()).isTrue();
    site.configure(site.changelog, "max.message.bytes", needed.group(1).replace(",", ""));
    site.resize(5);
    assertThat(value.equals(Site.live(site.changelog).get(placeAfter(MOVING)))).isTrue();
  }

  @Test
  void batchesAreSplitToFitALowLimitWhateverAnAppsFileSaysOfRetries() {
    Map<String, Object> client = TestCluster.clientConfig();
    client.putAll(Map.of("retries", 0, "max.in.flight.requests.per.connection", 9));
    String value = text(1_000);
    site.plant("murmur2", 3).write(site.changelog, "murmur2", 3, value);
    site.configure(site.changelog, "compression.type", "uncompressed");
    site.configure(site.changelog, "max.message.bytes", "2000");

    site.resize(client, site.request(5), Progress.NONE);

    Site.assertHolds(site.changelog, "murmur2", 5, value);
  }

  /** Nine of ten minutes are gone already, and the rest could pass before the copy. */
  @ParameterizedTest
  @CsvSource({"before, -20", "before, -9", "after, 20"})
  void aTimestampThatTheBrokerWouldRejectIsRefused(String direction, int minutes) {
    String setting = "message.timestamp." + direction + ".max.ms";
    site.plant("murmur2", 3);
    put(MOVING, System.currentTimeMillis() + minutes * MINUTE, "a");
    site.configure(site.changelog, setting, "" + 10 * MINUTE);

    site.assertRefused(site.resizeLine(5), "would reject the copy of '" + MOVING, setting);
  }

  @Test
  void aFutureTimestampThatStaysDoesNotHoldUpTheTombstonesBesideIt() {
    site.plant("murmur2", 3);
    Site.keys().stream()
        .filter(key -> Site.owner(key, "murmur2", 3) == Site.owner(key, "murmur2", 5))
        .limit(1)
        .forEach(key -> put(key, System.currentTimeMillis() + 20 * MINUTE, "a"));
    site.configure(site.changelog, "message.timestamp.after.max.ms", "" + MINUTE);

    InterruptionIT.assertFinishes(site);
  }

  @Test
  void aBrokersOwnTimestampsAreRefusedOnlyForVersions() {
    site.plant("murmur2", 3);
    site.configure(site.changelog, "message.timestamp.type", "LogAppendTime");
    site.configure(site.changelog, "min.compaction.lag.ms", "86400000");
    site.assertRefused(site.resizeLine(5), "would get the time of its copy");

    site.resize(5, "--store", "seen=key-value");

    Site.assertHolds(site.changelog, "murmur2", 5, "a");
    Site.succeeds(site.verify());
  }

  private void put(String key, long timestamp, String value) {
    TopicRecords.write(
        Map.of(), List.of(new ProducerRecord<>(site.changelog, null, timestamp, key, value)));
  }

  private static String placeAfter(String key) {
    return Site.owner(key, "murmur2", 5) + " " + key;
  }

  /** Digits, which each codec shrinks by another share. */
  static String text(int length) {
    return new Random(1)
        .ints(length, 0, 10)
        .mapToObj(String::valueOf)
        .collect(Collectors.joining());
  }
}
