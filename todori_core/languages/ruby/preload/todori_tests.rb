# frozen_string_literal: true

# Loaded through RUBYOPT, so it works whatever starts RSpec or Minitest: Rake, Rails or Make.
# It reports each test to "$TODORI_REPORT.ruby.jsonl", and runs only those in $TODORI_RUBY_TESTS if that is set.
# It requires nothing until a runner is loaded, since Bundler must choose each gem's version first.
module TodoriTests
  REPORT = ENV["TODORI_REPORT"]
  WANTED = ENV["TODORI_RUBY_TESTS"]&.dup&.force_encoding("UTF-8")&.split("\n")
  FOLDER = Dir.pwd
  @records = []

  class << self
    # A runner that a test starts is not the check's.
    def start(reporter)
      return if @reporter

      @reporter = reporter
      ENV.delete("TODORI_REPORT")
      ENV.delete("TODORI_RUBY_TESTS")
      refuse_development_database
    end

    def record(reporter, **fields)
      @records << fields if @reporter.nil? || reporter.equal?(@reporter)
    end

    def finish(reporter)
      return unless REPORT && reporter.equal?(@reporter)

      require "json"
      File.write("#{REPORT}.ruby.jsonl", @records.map { |fields| "#{JSON.generate(fields)}\n" }.join, mode: "a")
      @records.clear
    end

    def failure(error)
      return {} unless error

      { error: error.class.name.to_s, message: text(error.message), frames: Array(error.backtrace).map { |frame| text(frame) } }
    end

    def text(value)
      value.to_s.dup.force_encoding("UTF-8").scrub
    end

    def path(file)
      text(File.expand_path(file.to_s, FOLDER))
    end

    # An id starts with a path from the project's root, which may lie above this folder.
    def wanted_file?(file)
      WANTED.any? { |id| path(file).end_with?("/#{id.partition("::").first}") }
    end

    # Tests of one name are told apart by a number, so all of them run.
    def wanted?(file, names)
      ending = names.join("::").tr("\r\n", "\uFFFD")
      WANTED.any? do |id|
        place, _, rest = id.partition("::")
        path(file).end_with?("/#{place}") && [rest, rest.sub(/\[\d+\]\z/, "")].include?(ending)
      end
    end

    # One with no title is known by its line of code. The title that RSpec makes up may hold an address.
    def example_names(example)
      title = example.metadata[:description_args].first.to_s
      file, line = example.metadata[:block]&.source_location
      title = File.readlines(file)[line - 1].to_s.scrub.strip if title.empty? && file && File.file?(file)
      [*example.example_group.parent_groups.reverse.map(&:description), title].map { |name| text(name) }
    end

    # The number in the name of a Minitest spec changes when another is added above it.
    def method_names(class_name, method_name)
      [text(class_name), text(method_name).sub(/\Atest_\d{4}_/, "")]
    end

    # DATABASE_URL holds for the test environment too, whose fixtures would then replace the user's data.
    def refuse_development_database
      return unless defined?(::Rails.application) && defined?(::ActiveRecord::Base) && ENV["DATABASE_URL"]
      return unless %w[development production].include?(database_environment)

      abort "DATABASE_URL names a database that is not for tests, so no test was run. Unset it for the tests."
    end

    def database_environment
      ::ActiveRecord::Base.connection_pool.with_connection do |connection|
        key = connection.quote_column_name("key")
        connection.select_value("SELECT value FROM ar_internal_metadata WHERE #{key} = 'environment'")
      end
    rescue StandardError
      nil
    end

    # Rails' parallel workers talk through such a socket, which a sandbox may forbid.
    def run_serially_without_sockets
      require "socket"
      Socket.new(:UNIX, :STREAM).close
    rescue SystemCallError
      ENV["PARALLEL_WORKERS"] = "1"
    end
  end

  module RSpecReporter
    def start(*)
      TodoriTests.start(self)
      super
    end

    def example_finished(example)
      result = example.execution_result
      TodoriTests.record(
        self,
        file: TodoriTests.path(example.metadata[:rerun_file_path]),
        names: TodoriTests.example_names(example),
        position: example.metadata[:scoped_id].split(":").map(&:to_i),
        outcome: result.status == :pending ? "skipped" : result.status.to_s,
        **TodoriTests.failure(result.exception)
      )
      super
    end

    def notify_non_example_exception(error, context)
      TodoriTests.record(self, context: TodoriTests.text(context), **TodoriTests.failure(error))
      super
    end

    def finish(*)
      TodoriTests.finish(self)
      super
    end
  end

  module RSpecFiles
    def files_to_run
      super.select { |file| TodoriTests.wanted_file?(file) }
    end

    # One file that cannot load would keep the others from running.
    def load_spec_files
      super
      ::RSpec.world.wants_to_quit = false
    end
  end

  module RSpecExamples
    def prune(examples)
      super.select { |example| TodoriTests.wanted?(example.metadata[:rerun_file_path], TodoriTests.example_names(example)) }
    end
  end

  module MinitestReporter
    def start
      TodoriTests.start(self)
      super
    end

    def record(result)
      file, line = result.source_location
      error = result.failure.respond_to?(:error) ? result.failure.error : result.failure
      outcome = result.passed? ? "passed" : "failed"
      TodoriTests.record(
        self,
        file: TodoriTests.path(file),
        names: TodoriTests.method_names(result.klass, result.name),
        position: [line.to_i, result.name[/\Atest_(\d{4})_/, 1].to_i],
        outcome: result.skipped? ? "skipped" : outcome,
        **TodoriTests.failure(result.skipped? ? nil : error)
      )
      super
    end

    def report
      TodoriTests.finish(self)
      super
    end
  end

  module MinitestMethods
    def runnable_methods
      super.select do |method|
        TodoriTests.wanted?(instance_method(method).source_location&.first, TodoriTests.method_names(name, method))
      end
    end
  end

  name_of = Module.instance_method(:name)
  TracePoint.new(:end) do |event|
    case name_of.bind(event.self).call
    when "RSpec::Core::Reporter" then event.self.prepend(RSpecReporter)
    when "RSpec::Core::Configuration" then event.self.prepend(RSpecFiles) if WANTED
    when "RSpec::Core::FilterManager" then event.self.prepend(RSpecExamples) if WANTED
    when "Minitest::CompositeReporter" then event.self.prepend(MinitestReporter)
    when "Minitest::Test" then event.self.singleton_class.prepend(MinitestMethods) if WANTED
    when "ActiveSupport::TestCase" then run_serially_without_sockets
    end
  end.enable
end
