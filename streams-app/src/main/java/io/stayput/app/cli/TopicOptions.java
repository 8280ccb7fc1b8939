package io.stayput.app.cli;

import io.stayput.resize.Refusal;
import io.stayput.resize.audit.TopicSample;
import io.stayput.resize.engine.Engine;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Option;

/** An {@code @ArgGroup} for a command that can take its keys from a topic. */
class TopicOptions {
  @Option(
      names = "--topic",
      required = true,
      paramLabel = "TOPIC",
      description = "Use the keys and the traffic in a topic's newest records.")
  private String name = "";

  @Option(
      names = "--sample",
      paramLabel = "N",
      converter = SampleSize.class,
      description = SampleSize.DESCRIPTION)
  private int records = TopicSample.DEFAULT_RECORDS;

  @ArgGroup(exclusive = false, multiplicity = "1")
  private ClusterOptions cluster = new ClusterOptions();

  String name() {
    return name;
  }

  ClusterOptions cluster() {
    return cluster;
  }

  /** Refuses a sample without any key. */
  TopicSample sample(Engine engine) {
    TopicSample sample = engine.sample(name, records);
    if (sample.sightings().isEmpty()) {
      throw new Refusal(
          "The sample of %s has no record with a key. Raise --sample, or give keys with --input.",
          name);
    }
    return sample;
  }
}
