package io.stayput.resize.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.stayput.placement.Layout;
import org.junit.jupiter.api.Test;

class ChangeTest {
  /** A resumed run knows its resize by the layout that was typed, which lacks the history. */
  @Test
  void aReweightingIsRecognisedByTheLayoutThatAskedForIt() {
    Layout typed = Layout.parse("slots weights=3:2");
    Change change = Change.of(Layout.parse("slots"), 12, typed, 16);

    assertThat(change.to()).isEqualTo("slots weights=3:2 history=12 partitions=16");
    assertThat(change.leadsTo(typed)).isTrue();
    assertThat(change.leadsTo(change.toLayout())).isTrue();
    assertThat(change.leadsTo(Layout.parse("slots weights=3:3"))).isFalse();
    assertThat(change.leadsTo(Layout.parse("slots pin=a:99"))).isFalse();
  }
}
