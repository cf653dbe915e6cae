# Run by `mix run --no-start`, which reads the configuration and starts nothing. Its argument is the job.
apps = Map.keys(Mix.Project.apps_paths() || %{Mix.Project.config()[:app] => "."})
Enum.each(apps, &Application.load/1)

modules_with = fn function ->
  for app <- apps,
      module <- Application.spec(app, :modules) || [],
      Code.ensure_loaded?(module) and function_exported?(module, function, 0),
      do: {app, module}
end

answer = fn fields -> IO.puts("\ntodori-app: " <> Enum.join(fields, "\t")) end

case System.argv() do
  ["databases"] ->
    for {_app, repo} <- modules_with.(:__adapter__) do
      settings = repo.config()
      answer.([List.last(Module.split(repo.__adapter__())), settings[:hostname], settings[:database]])
    end

  ["routes"] ->
    for {_app, router} <- modules_with.(:__routes__), %{verb: :get, path: path} <- router.__routes__() do
      answer.([path])
    end

  ["serve" | options] ->
    {:ok, address} = :inet.getaddr(String.to_charlist(System.fetch_env!("HOST")), :inet)

    for {{app, endpoint}, index} <- Enum.with_index(modules_with.(:__sockets__)) do
      settings = Application.get_env(app, endpoint, [])
      # Any further endpoint gets a free port, since the user's own server may hold its usual one.
      port = if index == 0, do: String.to_integer(System.fetch_env!("PORT")), else: 0
      http = Keyword.merge(settings[:http] || [], ip: address, port: port)
      watchers = if "--no-watchers" in options, do: [], else: settings[:watchers] || []
      ours = [server: true, http: http, https: false, url: [host: "localhost", port: port], watchers: watchers]
      Application.put_env(app, endpoint, Keyword.merge(settings, ours), persistent: true)
    end

    for app <- apps, do: {:ok, _} = Application.ensure_all_started(app)
    Process.sleep(:infinity)
end
