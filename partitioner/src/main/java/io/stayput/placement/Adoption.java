package io.stayput.placement;

/** The value of {@code adopt=}: the formula that filled a topic, and its partition count then. */
final class Adoption {
  private final Algorithm formula;
  private final int count;

  Adoption(Algorithm formula, int count) {
    this.formula = formula;
    this.count = count;
  }

  int count() {
    return count;
  }

  Modulo placement() {
    return formula.modulo(count);
  }

  @Override
  public String toString() {
    return formula.text() + ":" + count;
  }
}
