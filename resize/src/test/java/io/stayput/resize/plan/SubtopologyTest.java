package io.stayput.resize.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.stayput.resize.Refusal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SubtopologyTest {
  private static final Set<String> TOPICS =
      Set.of("orders", "refunds", "eu-1", "us-2", "app-by-user-repartition");

  private static final String DESCRIPTION =
      """
      Topologies:
         Sub-topology: 0
          Source: in (topics: [orders, refunds])
            --> table
          Processor: table (stores: [latest])
            --> later
            <-- in
          Processor: later (stores: [latest, totals])
            --> out, routed
            <-- table
          Sink: out (topic: by-user-repartition)
            <-- later
          Sink: routed (extractor class: Router$$Lambda@1)
            <-- later

        Sub-topology: 1 for global store (will not generate tasks)
          Source: rates (topics: [rates])
            --> keep
          Processor: keep (stores: [all-rates])
            --> none
            <-- rates
        Sub-topology: 2
          Source: back (topics: [by-user-repartition])
            --> peek
          Source: regions (topics: [eu][us]-[12])
            --> peek
          Processor: peek (stores: [])
            --> none
            <-- back, regions
      """;

  @Test
  void readsSourcesSinksAndStoresHoweverTheFileWasSaved() {
    List<Subtopology> expected =
        List.of(
            new Subtopology(
                Set.of("orders", "refunds"),
                Set.of("app-by-user-repartition"),
                Map.of("latest", Set.of("orders", "refunds"), "totals", Set.of())),
            new Subtopology(Set.of("app-by-user-repartition", "eu-1", "us-2"), Set.of(), Map.of()));

    for (String saved :
        List.of(
            DESCRIPTION,
            DESCRIPTION.replace("\n", "\r\n"),
            "\uFEFF12:00:01 INFO Main - " + DESCRIPTION,
            DESCRIPTION.replaceAll("(?m)^ +", ""))) {
      assertThat(Subtopology.parse("app", saved, TOPICS)).isEqualTo(expected);
    }
  }

  @Test
  void refusesWhatIsNotAWholeDescription() {
    for (String text :
        List.of(
            "",
            "orders",
            "Sub-topology: 0\n",
            DESCRIPTION.replace("\n", "\\n"),
            DESCRIPTION.replace("\n", " "),
            DESCRIPTION.substring(0, DESCRIPTION.indexOf("<-- table")),
            DESCRIPTION.replace("[eu]", "(eu"))) {
      assertThatThrownBy(() -> Subtopology.parse("app", text, TOPICS), "%s", text)
          .isInstanceOf(Refusal.class)
          .hasMessageContaining("Topology.describe()");
    }
  }
}
