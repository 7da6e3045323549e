class Memvault < Formula
  desc "@DESCRIPTION@"
  homepage "https://github.com/@REPOSITORY@"
  version "@VERSION@"
  license "Apache-2.0"

  on_macos do
    on_arm do
      url "https://github.com/@REPOSITORY@/releases/download/v@VERSION@/memvault_@VERSION@_darwin_arm64.tar.gz"
      sha256 "@darwin_arm64@"
    end
    on_intel do
      url "https://github.com/@REPOSITORY@/releases/download/v@VERSION@/memvault_@VERSION@_darwin_amd64.tar.gz"
      sha256 "@darwin_amd64@"
    end
  end

  on_linux do
    on_arm do
      url "https://github.com/@REPOSITORY@/releases/download/v@VERSION@/memvault_@VERSION@_linux_arm64.tar.gz"
      sha256 "@linux_arm64@"
    end
    on_intel do
      url "https://github.com/@REPOSITORY@/releases/download/v@VERSION@/memvault_@VERSION@_linux_amd64.tar.gz"
      sha256 "@linux_amd64@"
    end
  end

  def install
    bin.install "memvault"
    man1.install Dir["man/*"]
    bash_completion.install "completions/memvault.bash" => "memvault"
    zsh_completion.install "completions/memvault.zsh" => "_memvault"
    fish_completion.install "completions/memvault.fish"
    doc.install "THIRD-PARTY-NOTICES.txt", *Dir["docs/*"]
  end

  test do
    system "git", "init", "--quiet"
    system bin/"memvault", "init", "--agent", "none"
    system bin/"memvault", "note", "add", "Keep money in cents"
    assert_match "Keep money in cents", shell_output("#{bin}/memvault search cents")
  end
end
