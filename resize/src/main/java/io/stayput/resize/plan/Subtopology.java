package io.stayput.resize.plan;

import io.stayput.control.InternalTopics;
import io.stayput.resize.Refusal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One sub-topology in the output of {@code Topology.describe()}, with topics by their full names.
 *
 * @param stores each store, with the topics that feed one of its processors directly
 */
public record Subtopology(Set<String> sources, Set<String> sinks, Map<String, Set<String>> stores) {
  private static final Pattern SOURCE = Pattern.compile("Source: (\\S+) \\(topics: (.*)\\)");
  private static final Pattern TOPIC_LIST = Pattern.compile("\\[[\\w., -]*]");
  private static final Pattern SINK = Pattern.compile("Sink: \\S+ \\(topic: (.*)\\)");
  private static final Pattern PROCESSOR =
      Pattern.compile("Processor: \\S+ \\(stores: \\[(.*)]\\)\\s+-->.*\\s+<-- (.*)");

  /** Reads the sub-topologies that have tasks, given the names of the cluster's topics. */
  static List<Subtopology> parse(String application, String description, Set<String> topics) {
    List<Subtopology> parts =
        Arrays.stream(description.split("Sub-topology: ", -1))
            .skip(1)
            .filter(part -> !part.lines().findFirst().orElse("").contains("global store"))
            .map(part -> parseOne(application, part, topics))
            .toList();
    // A processor that is cut short, or run together with others, would hide its stores.
    boolean whole =
        PROCESSOR.matcher(description).results().count()
            == description.split("Processor: ", -1).length - 1;
    if (!whole || parts.isEmpty() || parts.stream().anyMatch(part -> part.sources.isEmpty())) {
      throw unreadable(application);
    }
    return parts;
  }

  private static Subtopology parseOne(String application, String text, Set<String> topics) {
    UnaryOperator<String> fullName =
        name ->
            InternalTopics.isRepartition(name) && topics.contains(application + "-" + name)
                ? application + "-" + name
                : name;
    Map<String, Set<String>> sourceNodes = new HashMap<>();
    for (Matcher source = SOURCE.matcher(text); source.find(); ) {
      String named = source.group(2);
      Stream<String> names =
          TOPIC_LIST.matcher(named).matches()
              ? items(named.substring(1, named.length() - 1)).map(fullName)
              : topics.stream().filter(pattern(application, named).asMatchPredicate());
      sourceNodes.put(source.group(1), names.collect(Collectors.toSet()));
    }
    Map<String, Set<String>> stores = new TreeMap<>();
    for (Matcher processor = PROCESSOR.matcher(text); processor.find(); ) {
      List<String> feeding =
          items(processor.group(2))
              .flatMap(node -> sourceNodes.getOrDefault(node, Set.of()).stream())
              .toList();
      items(processor.group(1))
          .forEach(store -> stores.computeIfAbsent(store, name -> new TreeSet<>()).addAll(feeding));
    }
    return new Subtopology(
        sourceNodes.values().stream()
            .flatMap(Set::stream)
            .collect(Collectors.toCollection(TreeSet::new)),
        SINK.matcher(text)
            .results()
            .map(sink -> fullName.apply(sink.group(1)))
            .collect(Collectors.toSet()),
        stores);
  }

  private static Pattern pattern(String application, String text) {
    try {
      return Pattern.compile(text);
    } catch (PatternSyntaxException e) {
      throw unreadable(application);
    }
  }

  private static Refusal unreadable(String application) {
    return new Refusal(
        "The topology given for %s is not the output of Topology.describe(), or has a"
            + " sub-topology without a source. Save that output whole, with its line breaks.",
        application);
  }

  private static Stream<String> items(String list) {
    return Arrays.stream(list.split(",", -1)).map(String::strip).filter(item -> !item.isEmpty());
  }
}
