package io.stayput.benchmarks.commands;

import io.stayput.StayputInterceptor;
import io.stayput.StayputPartitioner;
import io.stayput.app.broker.EmbeddedBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Times each command through the checkout's launcher, beside a {@link Floor} for its input. */
public final class CommandComparison {
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final int WIDE = 1_000;

  private final Path scratch;
  private final String server;
  private final Inputs inputs;
  private final Pattern wanted;
  private String input = "";
  private List<String> floorCommand = List.of();
  private @Nullable Cost floor;

  private CommandComparison(Path scratch, String server, Inputs inputs, Pattern wanted) {
    this.scratch = scratch;
    this.server = server;
    this.inputs = inputs;
    this.wanted = wanted;
  }

  /** Takes a regular expression, to run only the rows in which it is found. */
  public static void main(String[] args) throws Exception {
    Pattern wanted = Pattern.compile(args.length == 0 ? "" : args[0]);
    if (wanted.matcher("StreamPartitioners").find()) {
      StreamPartitionerComparison.print(12);
      StreamPartitionerComparison.print(WIDE);
    }
    Path scratch = Files.createTempDirectory("stayput-commands");
    try (EmbeddedBroker broker = EmbeddedBroker.start();
        Inputs inputs = new Inputs(scratch, broker.bootstrapServers())) {
      new CommandComparison(scratch, broker.bootstrapServers(), inputs, wanted).run();
    } finally {
      Utils.delete(scratch.toFile());
    }
  }

  private void run() throws Exception {
    System.out.printf(
        "%-46s %8s %8s %8s %8s %7s%n", "", "Seconds", "Peak MB", "Floor s", "Floor MB", "Ratio");
    startUp();
    file(1_000, 12);
    file(200_000, WIDE);
    file(2_000_000, WIDE);
    withoutRecords(topic(1_000, 12), 12);
    String usual = topic(100_000, WIDE);
    topic(1_000_000, WIDE);

    inputs.addSecondWriter(usual, 30_000, WIDE);
    against("130,000 of two writers on 1,000", "consume", server, usual);
    onCluster("audit", "'crc32 partitions=1000' explains", "--topic", usual, "--sample=130000");
    withoutRecords(usual, WIDE);
  }

  private void startUp() throws Exception {
    against("start-up", "jvm");
    command("--version", "stayput 0");
    command("--help", "Commands:");
    against("1 key on 12", "jvm");
    command("locate", "a\t8", "--layout=jump", "--partitions=12", "a");
    against("10,000 keys on 1,000", "jvm");
    Stream<String> keys = IntStream.range(0, 10_000).mapToObj(key -> "key-" + key);
    command(
        "locate",
        "key-9999\t",
        Stream.concat(Stream.of("--layout=ring", "--partitions=1000"), keys)
            .toArray(String[]::new));
  }

  private void file(int rows, int partitions) throws Exception {
    String file = inputs.file(rows).toString();
    against(String.format(Locale.ROOT, "%,d rows on %,d", rows, partitions), "file", file);
    command(
        "simulate",
        "ring",
        "--input",
        file,
        "--key=customer",
        "--weight=orders",
        "--from=" + partitions);
    command(
        "balance",
        "Keys that move",
        "--input",
        file,
        "--key=customer",
        "--weight=orders",
        "--partitions=" + partitions);
  }

  private String topic(int records, int partitions) throws Exception {
    String topic = inputs.topic(records, partitions);
    String size = String.format(Locale.ROOT, "%,d records on %,d", records, partitions);
    String[] sample = {"--topic", topic, "--sample=" + records};
    against(size, "consume", server, topic);
    onCluster("simulate", "ring", sample);
    onCluster("balance", "Keys that move", sample);
    onCluster("audit", "=slots adopt=murmur2:" + partitions, sample);
    onCluster("reroute", "No unprocessed record", "--topic", topic, "--application-id", Inputs.APP);
    return topic;
  }

  private void withoutRecords(String topic, int partitions) throws Exception {
    String size = String.format(Locale.ROOT, "%,d partitions", partitions);
    against(size, "describe", server, topic);
    onCluster("layout", "slots adopt", "--topic", topic);
    onCluster("status", "No resize");
    against(size, "send", server, topic);
    String partitioner = "partitioner.class=" + StayputPartitioner.class.getName();
    String interceptor = "interceptor.classes=" + StayputInterceptor.class.getName();
    row(
        "first send, own layout",
        Floor.DONE,
        floor(
            "send",
            server,
            topic,
            partitioner,
            "stayput.layout." + topic + "=slots adopt=murmur2:" + partitions));
    row(
        "first send, cluster",
        Floor.DONE,
        floor("send", server, topic, partitioner, interceptor, "stayput.layout=cluster"));
  }

  /** Names the input of the rows that follow, and gives the arguments of its floor. */
  private void against(String name, String... arguments) {
    input = name;
    floorCommand = floor(arguments);
    floor = null;
  }

  private void onCluster(String name, String expected, String... options) throws Exception {
    command(
        name,
        expected,
        Stream.concat(Stream.of("--bootstrap-server", server), Stream.of(options))
            .toArray(String[]::new));
  }

  private void command(String name, String expected, String... options) throws Exception {
    row(name, expected, Stream.concat(Stream.of("./stayput", name), Stream.of(options)).toList());
  }

  private void row(String name, String expected, List<String> command) throws Exception {
    String label = name + ", " + input;
    if (!wanted.matcher(label).find()) {
      return;
    }
    Cost least = floor == null ? Cost.of(floorCommand, Floor.DONE, scratch) : floor;
    floor = least;
    Cost cost = Cost.of(command, expected, scratch);
    System.out.printf(
        Locale.ROOT,
        "%-46s %8.2f %8d %8.2f %8d %7.2f%n",
        label,
        cost.seconds(),
        cost.peakMegabytes(),
        least.seconds(),
        least.peakMegabytes(),
        cost.seconds() / least.seconds());
  }

  private static List<String> floor(String... arguments) {
    return Stream.concat(
            Stream.of(JAVA, "-cp", System.getProperty("java.class.path"), Floor.class.getName()),
            Stream.of(arguments))
        .toList();
  }
}
