package io.stayput.placement;

/** The value of {@code adopt=}: the formula that filled a topic, and its partition count then. */
final class Adoption {
  private final Algorithm formula;
  private final int count;

  private Adoption(Algorithm formula, int count) {
    this.formula = formula;
    this.count = count;
  }

  static Adoption parse(String text) {
    String[] parts = text.split(":", 2);
    if (parts.length < 2) {
      throw Syntax.refusal("adopt takes FORMULA:COUNT, with the topic's partition count today");
    }
    String choices = String.join(", ", Layout.formulas());
    Algorithm formula =
        Algorithm.named(parts[0])
            .filter(Algorithm::isFormula)
            .orElseThrow(() -> Syntax.refusal("cannot adopt '%s', only %s", parts[0], choices));
    return new Adoption(
        formula, Syntax.number("the adopted count", parts[1], 1, Integer.MAX_VALUE));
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
