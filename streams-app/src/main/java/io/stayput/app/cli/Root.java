package io.stayput.app.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The top command without its subcommands, and what they inherit from it. */
@Command(
    name = "stayput",
    description = "Grow a Kafka topic while most keys stay put, and move the others' state along.",
    mixinStandardHelpOptions = true,
    versionProvider = Root.Version.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    usageHelpWidth = 100,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:success", "1:a refusal or a failed check", "2:wrong usage"})
class Root {
  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"stayput " + Root.class.getPackage().getImplementationVersion()};
    }
  }
}
