// Package minify owns the form in which scripts and style sheets are served.
//
// Players' stack traces are stored, grouped and shown as text, with no source map at
// hand. So a minified script keeps its names and its line numbers, and loses only
// comments and white space. Its source map gives a browser's tools the rest.
package minify

import (
	"fmt"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Style returns a minified style sheet, with those that it imports in place. The files are
// given by their paths.
func Style(name string, files map[string][]byte) ([]byte, error) {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{name}, Outfile: name, Bundle: true, Charset: api.CharsetUTF8, MinifyWhitespace: true,
		Plugins: []api.Plugin{readFrom(files)},
	})
	if err := firstError(result.Errors); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return result.OutputFiles[0].Contents, nil
}

// Script returns a minified script, and the source map that belongs beside it with
// ".map" added to its name. The script's imports stay as they are.
func Script(name string, source []byte) (code, sourceMap []byte, err error) {
	result := api.Transform(string(source), api.TransformOptions{
		Sourcefile: path.Base(name), Sourcemap: api.SourceMapExternal, Charset: api.CharsetUTF8, MinifyWhitespace: true,
	})
	if err := firstError(result.Errors); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	return restoreLines(name, result.Code, result.Map)
}

// Bundle is [Script] for a module and all that it imports, as one module. The files are
// given by their paths, and the entry must be in the top folder. Unlike Script it shortens
// the names of variables and functions, since other people's games pay for its size.
func Bundle(entry string, files map[string][]byte) (code, sourceMap []byte, err error) {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{entry}, Outfile: entry, Bundle: true, Format: api.FormatESModule,
		Sourcemap: api.SourceMapExternal, Charset: api.CharsetUTF8, MinifyWhitespace: true, MinifyIdentifiers: true,
		Plugins: []api.Plugin{readFrom(files)},
	})
	if err := firstError(result.Errors); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", entry, err)
	}
	for _, output := range result.OutputFiles {
		if path.Ext(output.Path) == ".map" {
			sourceMap = output.Contents
		} else {
			code = output.Contents
		}
	}
	return restoreLines(entry, code, sourceMap)
}

// namespace marks the paths that are not on the disk. esbuild puts it before them in a
// source map.
const namespace = "embedded"

// readFrom makes esbuild read imports from memory.
func readFrom(files map[string][]byte) api.Plugin {
	return api.Plugin{Name: namespace, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: path.Join(path.Dir(args.Importer), args.Path), Namespace: namespace}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			source, ok := files[args.Path]
			if !ok {
				return api.OnLoadResult{}, fmt.Errorf("there is no file %s", args.Path)
			}
			loader := api.LoaderJS
			if path.Ext(args.Path) == ".css" {
				loader = api.LoaderCSS
			}
			return api.OnLoadResult{Contents: new(string(source)), Loader: loader}, nil
		})
	}}
}

func firstError(messages []api.Message) error {
	if len(messages) == 0 {
		return nil
	}
	text := api.FormatMessages(messages[:1], api.FormatMessagesOptions{})[0]
	return fmt.Errorf("esbuild: %s", strings.TrimSpace(text))
}
