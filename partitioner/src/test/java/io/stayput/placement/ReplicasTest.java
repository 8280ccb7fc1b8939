package io.stayput.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ReplicasTest {
  private static final List<String> RACKS = List.of("a", "a", "a", "b", "b", "c", "d", "d");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ring weights=0:1",
        "ring weights=0:3",
        "rendezvous weights=0:1",
        "rendezvous weights=0:3,1:0.5"
      })
  void theFirstIsTheOwnerAndRemovingOnePromotesTheNext(String text) {
    Placement placement = Layout.parse(text).placement(8);
    Replicas all = Replicas.of(Layout.parse(text), 8, 8);
    Replicas without = Replicas.of(Layout.parse(text + ",4:0"), 8, 3);

    for (byte[] key : Keys.EVERY_LENGTH) {
      List<Integer> owners = new ArrayList<>(all.owners(key));
      assertThat(owners).doesNotHaveDuplicates().hasSize(8).startsWith(placement.partition(key));
      owners.remove(Integer.valueOf(4));
      assertThat(without.owners(key)).isEqualTo(owners.subList(0, 3));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ring", "rendezvous"})
  void eachRackGivesItsMostPreferredPartition(String text) {
    Replicas all = Replicas.of(Layout.parse(text), 8, 8);
    Replicas racked = Replicas.inRacks(Layout.parse(text), RACKS, 3);

    for (byte[] key : Keys.EVERY_LENGTH) {
      Set<String> seen = new HashSet<>();
      List<Integer> expected = new ArrayList<>(all.owners(key));
      expected.removeIf(owner -> !seen.add(RACKS.get(owner)));
      assertThat(racked.owners(key)).isEqualTo(expected.subList(0, 3));
    }
  }

  @Test
  void refusesWhatItCannotKeep() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Replicas.inRacks(Layout.parse("ring weights=5:0"), RACKS, 4))
        .withMessageContaining("3 racks");
    for (String layout : List.of("slots", "ring adopt=murmur2:4", "ring pin=a:1")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> Replicas.of(Layout.parse(layout), 8, 2))
          .withMessageContaining("Use ring or rendezvous");
    }
  }
}
