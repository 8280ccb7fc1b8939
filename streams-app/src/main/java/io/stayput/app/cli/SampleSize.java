package io.stayput.app.cli;

import io.stayput.resize.audit.TopicSample;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the value of {@code --sample}. */
final class SampleSize implements ITypeConverter<Integer> {
  static final String DESCRIPTION =
      "Offsets to read from a topic, up to a million: the same share of every partition, from its"
          + " end. Default: "
          + TopicSample.DEFAULT_RECORDS
          + ".";

  @Override
  public Integer convert(String text) {
    int records = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
    if (records < 1 || records > TopicSample.MAX_RECORDS) {
      throw new TypeConversionException(
          "give a number of records from 1 to " + TopicSample.MAX_RECORDS + ", not " + text + ".");
    }
    return records;
  }
}
