package io.stayput.app.measure;

/** A measurement that could not be finished. The message is written for the user. */
public final class MeasurementException extends RuntimeException {
  MeasurementException(String message) {
    super(message);
  }
}
