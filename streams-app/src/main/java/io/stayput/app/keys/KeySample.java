package io.stayput.app.keys;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Distinct keys, each with its share of the traffic.
 *
 * @param name where the keys came from, for people to read
 * @param weights how many records each key stands for, at least 1, in the order first seen
 * @param keylessRows how many rows of the source were left out for having no key
 */
public record KeySample(String name, Map<String, Long> weights, long keylessRows) {
  /** The most distinct keys in a sample, which is held in memory. */
  public static final int MAX_KEYS = 5_000_000;

  private static final String FLIGHTS = "flights-airport.csv";

  public KeySample {
    weights = Collections.unmodifiableMap(weights);
  }

  /**
   * The US domestic routes of 2008, such as {@code SFO-LAX}, each weighted by its flights. From the
   * Bureau of Transportation Statistics by way of vega-datasets; public domain.
   */
  public static KeySample flights() {
    Tally tally = new Tally("US flight routes of 2008");
    var data = Objects.requireNonNull(KeySample.class.getResourceAsStream(FLIGHTS), FLIGHTS);
    try (var text = new BufferedReader(new InputStreamReader(data, StandardCharsets.UTF_8))) {
      CsvRows.read(
          FLIGHTS,
          text,
          List.of("origin", "destination", "count"),
          (line, cells) -> tally.add(line, cells.get(0) + "-" + cells.get(1), cells.get(2)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return tally.sample();
  }

  /** The keys {@code key-0}, {@code key-1} and so on, of equal weight. */
  public static KeySample synthetic(int keys) {
    Map<String, Long> weights = new LinkedHashMap<>();
    for (int i = 0; i < keys; i++) {
      weights.put("key-" + i, 1L);
    }
    return new KeySample("synthetic keys", weights, 0);
  }

  /** The number of records that the sample stands for. */
  public long totalWeight() {
    return weights.values().stream().mapToLong(Long::longValue).sum();
  }
}
