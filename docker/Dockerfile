# The stayput command line. Run `mvn package` first, and build from the repository's root:
#   docker build -f docker/Dockerfile -t stayput .
FROM eclipse-temurin:17-jre

RUN useradd --uid 10001 --create-home stayput
COPY streams-app/target/lib /opt/stayput/lib
COPY streams-app/target/stayput-app.jar NOTICE /opt/stayput/

ENV LC_ALL=C.UTF-8
USER 10001
WORKDIR /home/stayput
ENTRYPOINT ["java", "-cp", "/opt/stayput/stayput-app.jar:/opt/stayput/lib/*", "io.stayput.app.cli.Stayput"]
CMD ["--help"]
