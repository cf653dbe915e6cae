# Writes a line of JSON for each test. In an umbrella, each application's run adds to the same file.
defmodule Todori.Formatter do
  use GenServer

  def init(_options), do: {:ok, File.open!(System.fetch_env!("TODORI_REPORT") <> ".exunit", [:append])}

  def handle_cast({:test_finished, test}, file) do
    {outcome, failures} = outcome(test.state)

    fields = [
      file: test.tags.file,
      line: test.tags.line,
      group: test.tags[:describe],
      type: test.tags[:test_type],
      name: test.name,
      parameters: parameters(test),
      outcome: outcome,
      message: Enum.map_join(Enum.take(failures, 1), &message/1),
      failed_line: Enum.find_value(failures, &line_in(&1, test.tags.file)),
      detail: detail(test, failures)
    ]

    pairs = Enum.map_join(fields, ", ", fn {key, value} -> ~s("#{key}": "#{escape(to_string(value))}") end)
    IO.binwrite(file, "{#{pairs}}\n")
    {:noreply, file}
  end

  def handle_cast(_event, file), do: {:noreply, file}

  defp outcome(nil), do: {:passed, []}
  defp outcome({:failed, failures}), do: {:failed, failures}
  defp outcome({:invalid, %{state: {:failed, failures}}}), do: {:invalid, failures}
  defp outcome({:invalid, _module}), do: {:invalid, []}
  defp outcome(_skipped_or_excluded), do: {:skipped, []}

  defp parameters(%{parameters: given}) when map_size(given) > 0, do: inspect(Enum.sort(given))
  defp parameters(_test), do: nil

  defp message({kind, reason, stack}), do: Exception.format_banner(kind, reason, stack)

  defp line_in({_kind, _reason, stack}, file) do
    Enum.find_value(stack, fn entry ->
      place = elem(entry, tuple_size(entry) - 1)
      place[:file] && String.ends_with?(file, to_string(place[:file])) && place[:line]
    end)
  end

  defp detail(_test, []), do: nil

  defp detail(test, failures) do
    ExUnit.Formatter.format_test_failure(test, failures, 1, 120, fn
      :diff_enabled?, _default -> false
      _kind, text -> text
    end)
  end

  defp escape(text) do
    for <<byte <- text>>, into: "" do
      if byte < 32 or byte in [?", ?\\], do: "\\u00" <> Base.encode16(<<byte>>), else: <<byte>>
    end
  end
end

# Mix tells an edit by the second of its time, so it would miss one made in the second in which this run ends.
System.at_exit(fn _status -> Process.sleep(1020 - rem(System.os_time(:millisecond), 1000)) end)
